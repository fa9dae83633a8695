#include "tests/helpers/playground.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

namespace pond::test {
namespace {

fs::path build_folder() { return fs::canonical("/proc/self/exe").parent_path(); }

}  // namespace

Json Reply::json() const {
  const auto parsed = Json::parse(out);
  REQUIRE_MESSAGE(parsed.has_value(), "not JSON: ", out, err);
  return parsed->strict();
}

fs::path Playground::made(const fs::path& folder) {
  fs::create_directories(folder);
  return folder;
}

fs::path Playground::write(const fs::path& name, std::string_view bytes) const {
  const fs::path file = work_ / name;
  write_file(made(file.parent_path()) / file.filename(), bytes);
  return file;
}

Launch Playground::launch(std::vector<std::string> arguments) const {
  auto variables = variables_;
  variables.emplace("XDG_CONFIG_HOME", root_ / "config");
  variables.emplace("XDG_CACHE_HOME", xdg_folder("XDG_CACHE_HOME", ".cache") / "pond-tests");
  for (const char* name : {"PATH", "HOME", "TMPDIR", "XDG_DATA_HOME", "ASAN_OPTIONS"})
    if (const char* value = std::getenv(name)) variables.emplace(name, value);
  Launch launch{.arguments = std::move(arguments), .folder = work_};
  launch.environment.emplace();
  for (const auto& [name, value] : variables)
    launch.environment->push_back(fmt::format("{}={}", name, value));
  return launch;
}

Reply Playground::run(std::vector<std::string> arguments, const std::string& input) const {
  ProcessResult result = run_process(launch(std::move(arguments)), {.input = input});
  const ExitStatus status = result.status;
  return {status.signal ? 128 + status.signal : status.code, std::move(result.out), std::move(result.err)};
}

Reply Playground::pond(std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), pond_binary());
  return run(std::move(arguments), input);
}

Json Playground::pond_json(std::vector<std::string> arguments) const {
  arguments.emplace_back("--json");
  return pond(std::move(arguments)).json();
}

fs::path pond_binary() { return build_folder() / "pond"; }

fs::path test_file(const fs::path& name) { return fs::canonical(build_folder() / "test-files") / name; }

std::optional<fs::path> shared_file(const fs::path& name) {
  const char* folder = std::getenv("POND_SHARED");
  if (!folder || !fs::exists(folder / name)) return std::nullopt;
  return fs::canonical(folder / name);
}

}  // namespace pond::test
