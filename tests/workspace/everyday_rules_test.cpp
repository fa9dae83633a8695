// The rules for everyday sources that need no compiler.
#include "tests/helpers/packages.hpp"
#include "workflow/build/submission_file.hpp"
#include "workflow/measure/judge.hpp"
#include "workspace/package_language.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {
namespace {

struct OneTestProblem : Playground {
  OneTestProblem() {
    write("p/tests/1.in", "1\n");
    write("p/tests/1.out", "Yes\n");
    write("a.cpp", "int main() {}\n");
  }

  Problem with(const std::string& toml) const {
    write("p/problem.toml", toml);
    return workspace.find_problem(path() / "p");
  }

  Workspace workspace{path()};
};

}  // namespace

TEST_CASE("named files and ignore_case are part of the tests' digest, where they are set") {
  const OneTestProblem folder;
  const auto digest = [&](const std::string& toml) {
    return tests_digest(folder.workspace, folder.with(toml));
  };
  const std::string plain = digest("");
  CHECK(digest("input_file = \"\"\nignore_case = false\n") == plain);
  CHECK(digest("ignore_case = true\n") != plain);
  CHECK(digest("input_file = \"a\"\n") != plain);
  CHECK(digest("input_file = \"a\"\n") != digest("output_file = \"a\"\n"));
  CHECK(!folder.with("token_check = true\nignore_case = true\n").cases[0].token_rule->case_sensitive);
}

TEST_CASE("problem.toml refuses named files that could not work") {
  const OneTestProblem folder;
  CHECK_CONTAINS(error_of([&] { folder.with("output_file = \"../out\"\n"); }), "a plain name");
  CHECK_CONTAINS(error_of([&] { folder.with("input_file = \"a\"\noutput_file = \"a\"\n"); }), "must differ");
  CHECK_CONTAINS(error_of([&] { folder.with("input_file = \"a\"\ninteractive = true\n"); }),
                 "no named files");
}

TEST_CASE("a file for a package gets the package's standard") {
  const OneTestProblem folder;
  const fs::path old = folder.write("p/old.cpp", ""), mine = folder / "a.cpp";
  Problem problem = folder.with("");
  const Profile local = folder.workspace.find_profile("local");
  problem.solutions = {{.program = {.path = old, .flags = {"-std=c++11"}}}};
  CHECK(language_for(local, problem, old) == "C++11");
  CHECK(language_for(local, problem, mine) == "C++17");
  problem.solutions.push_back({.program = {.path = folder / "p/new.cpp", .flags = {"-std=gnu++20"}}});
  CHECK(language_for(local, problem, mine) == "C++20");
  CHECK(language_for(local, problem, "a.c") == "C");
  CHECK(language_for(folder.workspace.find_profile("yosupo"), problem, mine) == "cpp");
}

TEST_CASE("added flags make a setting of their own, which is neither official nor submitted") {
  const OneTestProblem folder;
  const Problem problem = folder.with("");
  const JudgeRequest request{.source = {.added_flags = {"-DLOCAL"}}};
  const Source plain = resolve_file(folder.workspace, folder / "a.cpp", problem, {});
  const Source flagged = resolve_file(folder.workspace, folder / "a.cpp", problem, request.source);
  CHECK(take_snapshot(folder.workspace, flagged).flags ==
        take_snapshot(folder.workspace, plain).flags + " -DLOCAL");
  CHECK(!request.is_official());
  CHECK_CONTAINS(error_of([&] { submission_file(folder.workspace, flagged, {}); }), "no flags");
}

TEST_CASE("yosupo has its judge's limits for the compiler") {
  const CompilerLimits limits = OneTestProblem().workspace.find_profile("yosupo").compiler_limits;
  CHECK(limits.time_ns == 30'000'000'000);
  CHECK(limits.memory_bytes == 1024 << 20);
}

}  // namespace pond::test
