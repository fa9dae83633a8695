#include "workspace/workspace.hpp"

#include <fmt/format.h>

#include "history/nodes.hpp"
#include "history/resolve.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

Files clone_with(const std::string& id) {
  const std::string digest(64, 'a');
  return {
      {"common/random.h", ""},
      {"math/" + id + "/info.toml", "timelimit = 5.0\n[[tests]]\nname = 'real.cpp'\nnumber = 1\n"},
      {"math/" + id + "/hash.json", fmt::format(R"({{"real_00.in": "{0}", "real_00.out": "{0}"}})", digest)},
      {"math/" + id + "/gen/real.cpp", ""},
      {"math/" + id + "/checker.cpp", ""},
      {"math/" + id + "/sol/correct.cpp", ""}};
}

}  // namespace

TEST_CASE("pond.toml marks the workspace, and its folders are relative to it") {
  const Playground playground;
  write_files(playground, "clone", clone_with("sum"));
  write_files(playground, "",
              {{"pond.toml", "\xEF\xBB\xBFinclude = ['lib']\r\nProblems = ['clone']\r\n"},
               {"lib/two.hpp", "int two = 2;\n"},
               {"deep/main.cpp", "#include <two.hpp>\n"}});
  const Workspace workspace(playground / "deep");
  CHECK(workspace.root() == playground.path());
  const Source source = resolve_source(workspace, playground / "deep/main.cpp", {.problem = "SUM"});
  CHECK_CONTAINS(source.text, "int two = 2;");
  CHECK(source.profile.name == "yosupo");
  CHECK(source.problem.value().checker.value().include_folders.back() == playground / "lib");
}

TEST_CASE("a flag goes before the problem, and the problem before pond.toml; -v tells which") {
  const Playground playground;
  write_files(playground, "",
              {{"pond.toml", "profile = 'local'"},
               {"main.cpp", "int main() {}\n"},
               {"named/problem.toml", "profile = 'yosupo'"},
               {"plain/problem.toml", ""}});
  const auto told = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"gen", "main.cpp", "-v"});
    return playground.pond(options).err;
  };
  CHECK_CONTAINS(told({"-p", "named", "--profile", "duck"}), "profile: duck, from --profile");
  CHECK_CONTAINS(told({"-p", "named"}), "profile: yosupo, from named/problem.toml");
  CHECK_CONTAINS(told({"-p", "plain"}), "profile: local, from pond.toml");
  fs::remove(playground / "pond.toml");
  CHECK_CONTAINS(told({"-p", "plain"}), "profile: local, by default");
}

TEST_CASE("a broken pond.toml gives its line") {
  const Playground playground;
  const std::pair<const char*, const char*> examples[] = {
      {"\ninclude = [\n", "pond.toml:2: "},
      {"\n\ninclude = 'lib'", "pond.toml:3: 'include' must be a list"},
      {"\nproblems = ['gone']", "pond.toml:2: there is no folder 'gone'"},
      {"\nprofiles = 'duck'", "pond.toml:2: unknown key 'profiles'"},
      {"\nprofile = 'dcuk'", "pond.toml:2: unknown profile 'dcuk'"}};
  for (const auto& [text, error] : examples) {
    playground.write("pond.toml", text);
    CHECK_CONTAINS(error_of([&] { Workspace(playground.path()).choose_profile("", {}); }), error);
  }
}

TEST_CASE("a listed clone lends its tests to the problem of the same name and judge") {
  const Playground playground;
  write_files(playground, "clone", clone_with("sum"));
  write_files(playground, "solutions/sum",
              {{"problem.toml", "profile = 'yosupo'\n[variants.fast]\nkernel = 'fast.cpp'\n"},
               {"fast.cpp", ""},
               {"own.in", ""},
               {"own.out", ""}});
  const Workspace workspace(playground.path());
  CHECK(workspace.find_problem("sum").cases.at(0).name == "own");

  playground.write("pond.toml", "problems = ['clone']");
  for (const std::string& name : {std::string("sum"), (playground / "clone/math/sum").string()}) {
    const Problem problem = workspace.find_problem(name);
    CHECK(problem.cases.at(0).name == "real_00");
    CHECK(problem.limits.time_ns == 5'000'000'000);
    CHECK(problem.default_variant == "fast");
    CHECK(workspace.place_of(problem).empty());
  }
  CHECK(
      resolve_source(workspace, playground / "solutions/sum/fast.cpp", {}).problem.value().cases.at(0).name ==
      "real_00");

  playground.write("solutions/sum/problem.toml", "");
  CHECK(workspace.find_problem(playground / "solutions/sum").cases.at(0).name == "own");
  CHECK_CONTAINS(error_of([&] { workspace.find_problem("sum"); }), "stands for 2 problems");
}

}  // namespace pond::test
