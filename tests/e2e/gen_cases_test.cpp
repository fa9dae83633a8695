// The cases under tests/cases/bundle and minify, each of which another bundler got wrong.
#include "support/text.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

std::string optional_file(const fs::path& file) { return fs::exists(file) ? read_file(file) : ""; }

void check_generated_case(const fs::path& folder, const std::string& option) {
  INFO(folder.filename().string(), " ", option);
  const Playground playground;
  std::vector<std::string> arguments{"gen", folder / "main.cpp", "-o", "one.cpp"};
  if (!option.empty()) arguments.push_back(option);
  const std::string folders = optional_file(folder / "incdirs");
  for (const auto name : words_of(folders)) arguments.insert(arguments.end(), {"-I", folder / name});
  const Reply generated = playground.pond(arguments);
  REQUIRE_MESSAGE(generated.code == 0, generated.err);

  const std::string text = read_file(playground / "one.cpp");
  if (const std::string once(trim(optional_file(folder / "once.txt"))); !once.empty() && option.empty()) {
    CHECK_CONTAINS(text, once);
    CHECK(text.find(once) == text.rfind(once));
  }
  const std::string order = optional_file(folder / "order.txt");
  size_t at = 0;
  for (const auto line : lines_of(order)) CHECK((at = text.find(line, at)) != std::string::npos);
  if (!order.empty() && optional_file("/proc/cpuinfo").find(" avx2") == std::string::npos) return;

  std::vector<std::string> compile{"g++", "-std=c++17", "one.cpp", "-o", "one"};
  const std::string flags = optional_file(folder / "cxxflags");
  for (const auto flag : words_of(flags)) compile.emplace_back(flag);
  const Reply compiled = playground.run(compile);
  REQUIRE_MESSAGE(compiled.code == 0, compiled.err);
  CHECK(playground.run({playground / "one"}).out == read_file(folder / "expect.txt"));
}

TEST_CASE("each bundled case prints what its original does") {
  const auto folders = entries_of(test_file("cases/bundle"));
  REQUIRE(folders.size() >= 26);
  for (const auto& folder : folders)
    for (const char* option : {"", "--minify"}) check_generated_case(folder, option);
}

TEST_CASE("each shrunk case prints what its original does") {
  const auto folders = entries_of(test_file("cases/minify"));
  REQUIRE(folders.size() >= 2);
  for (const auto& folder : folders)
    for (const char* option : {"--strip-comments", "--minify"}) check_generated_case(folder, option);
}

}  // namespace
}  // namespace pond::test
