// The README and the guide, followed as a reader would.
#include <regex>

#include "support/text.hpp"
#include "tests/helpers/loopback_judge.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

// A profile in the workspace takes the place of the installed one of that name.
void aim_at(const Playground& playground, const LoopbackJudge& judge) {
  const std::string profile = std::regex_replace(read_file(test_file("../profiles/duck.toml")),
                                                 std::regex("https://[a-z.]+"), judge.url());
  REQUIRE(profile.find("url = \"http://127.0.0.1") != std::string::npos);
  playground.write("profiles/duck.toml", profile);
}

void run_as_typed(const Playground& playground, const std::string& line) {
  const std::string command = line.substr(0, line.find('#'));
  const std::regex word(R"re("([^"]*)"|\S+)re");
  std::vector<std::string> arguments;
  for (std::sregex_iterator each(command.begin(), command.end(), word), end; each != end; ++each)
    arguments.push_back(each->str((*each)[1].matched));
  // The other steps of boost have their own tests, and take a minute.
  if (arguments[0] == "boost")
    for (const char* step : {"memory", "exit", "O3", "unroll", "gcc", "clang"})
      arguments.insert(arguments.end(), {"--skip", step});
  const Reply reply = playground.pond(arguments, std::string(LoopbackJudge::password) + "\n");
  REQUIRE_MESSAGE(reply.code == (line.find("# exits with 1") == std::string::npos ? 0 : 1), line, "\n",
                  reply.out, reply.err);
}

// Saves each block whose first line is a comment that names a file, and runs each command that follows a
// prompt.
void follow(const Playground& playground, const std::string& name) {
  const std::string page = read_file(test_file("../" + name));
  const auto lines = lines_of(page);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->starts_with("$ pond ")) run_as_typed(playground, std::string(line->substr(line->find(' ', 2))));
    if (!line->starts_with("```") || line->size() == 3 ||
        !(line[1].starts_with("// ") || line[1].starts_with("# ")))
      continue;
    const std::string file(words_of(*++line).at(1));
    std::string text;
    while (*++line != "```") text.append(*line).append("\n");
    playground.write(file, text);
  }
}

TEST_CASE("the README's commands work") {
  const Playground playground;
  follow(playground, "README.md");
  CHECK_CONTAINS(read_file(playground / "submit.cpp"), "terms[2 * i + 1]");
}

TEST_CASE("the first hour's commands work") {
  const Playground playground;
  follow(playground, "docs/guide/first-hour.md");
  CHECK_CONTAINS(read_file(playground / "submit.cpp"), "io::Pages<int> table");
}

TEST_CASE("the daily loop's commands work") {
  const Playground playground;
  follow(playground, "docs/guide/daily-loop.md");
  CHECK_CONTAINS(playground.pond({"gen", "@radix"}).out, "bits = 11");
  CHECK_CONTAINS(read_file(playground / "sort.cpp"), "std::sort");
  CHECK(fs::exists(playground / "report.html"));
}

TEST_CASE("the unattended loop's commands work") {
  const Playground playground;
  follow(playground, "docs/guide/unattended.md");
  CHECK_CONTAINS(read_file(playground / "sort.cpp"), "std::sort");
  CHECK_CONTAINS(read_file(playground / "brief.md"), "`use std::sort`: it was faster");
}

TEST_CASE("the commands that bring a problem work") {
  const Playground playground;
  follow(playground, "docs/guide/problems.md");
  CHECK(fs::exists(playground / "solutions/1001a/problem.toml"));
}

TEST_CASE("the commands that submit work") {
  const Playground playground;
  LoopbackJudge judge;
  judge.state().next.problem = "1001a";
  aim_at(playground, judge);
  follow(playground, "docs/guide/submitting.md");
  REQUIRE(judge.state().posts == 1);
  CHECK_CONTAINS(judge.state().entries.back().code, "std::sort");
}

}  // namespace
}  // namespace pond::test
