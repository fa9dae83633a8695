// A run works on its snapshot, and nothing stale comes out of the cache.
#include <set>
#include <utility>

#include "judge_sim/build/toolchain.hpp"
#include "judge_sim/check/kept_files.hpp"
#include "judge_sim/check/test_data.hpp"
#include "runner/local_runner.hpp"
#include "tests/helpers/packages.hpp"
#include "workflow/measure/judge.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {
namespace {

// The problem p has a small test and a large one, and a checker with a module.
struct Disturbed : Playground {
  Disturbed() {
    write_files(
        *this, "p",
        {{"problem.toml", "profile = 'local'\nchecker = 'check.py'\n"},
         {"check.py",
          "import sys, rule\nsys.exit(not rule.same(*(open(f).read().split() for f in sys.argv[2:])))\n"},
         {"rule.py", "def same(a, b): return a == b\n"},
         {"1.in", "1 2\n"},
         {"1.out", "3\n"},
         {"2.in", "2 2" + std::string(1 << 20, ' ')},
         {"2.out", "4" + std::string(1 << 20, '\n')}});
    write("add.cpp", adding_program());
  }

  // Calls `disturb` once the first case is over.
  void check_undisturbed(const fs::path& problem, const std::function<void()>& disturb) const {
    const std::string digest = tests_digest(workspace, workspace.find_problem(problem));
    JudgeRequest request{*this / "add.cpp", {.problem = problem}};
    request.runs = 1;
    bool is_first = true;
    LocalRunner runner(workspace, [&](const JudgeResult&, const CaseResult& test) {
      CHECK_MESSAGE(test.verdict == Verdict::accepted, test.message);
      if (std::exchange(is_first, false)) disturb();
    });
    const JudgeResult result =
        judge_source(workspace, runner, source_to_judge(workspace, request), request).result;
    CHECK(result.verdict == Verdict::accepted);
    CHECK(result.cases.size() == 2);
    CHECK(result.setting.tests == digest);
  }

  Workspace workspace{path()};
};

}  // namespace

TEST_CASE_FIXTURE(Disturbed,
                  "a run is made on its snapshot and filed under it, whatever becomes of the files") {
  const fs::path folder = *this / "p";
  SUBCASE("a test is saved anew, and one is truncated") {
    const std::string before = tests_digest(workspace, workspace.find_problem(folder));
    check_undisturbed(folder, [&] {
      write("p/2.in", "5 5\n");
      fs::resize_file(folder / "2.out", 0);
    });
    CHECK(tests_digest(workspace, workspace.find_problem(folder)) != before);
  }
  SUBCASE("the checker's module is edited, and then all is deleted") {
    check_undisturbed(folder, [&] { write("p/rule.py", "def same(a, b): return False\n"); });
    write("p/rule.py", "def same(a, b): return a == b\n");
    check_undisturbed(folder, [&] { fs::remove_all(folder); });
  }
  SUBCASE("the unpacked copy of a zip file is deleted from the cache") {
    zip_folder(*this / "sum.zip", folder);
    const fs::path unpacked = workspace.find_problem(*this / "sum.zip").folder;
    check_undisturbed(*this / "sum.zip", [&] { fs::remove_all(unpacked.parent_path().parent_path()); });
  }
}

TEST_CASE(
    "a test that has been read outlives its truncation, and one whose bytes are gone gives no verdict") {
  const Playground playground;
  const fs::path file = playground.write("1.out", std::string(1 << 16, '7') + playground.path().string());
  const TestText text = TestText::from_file(file);
  const std::string digest = digest_of_file(file, Reading::as_test);
  fs::resize_file(file, 0);
  CHECK(text.bytes().ends_with(playground.path().string()));
  CHECK_THROWS_AS(kept_file(file, digest, Reading::as_test), ToolError);
}

TEST_CASE("a generated test is made again when a module or data changes, or a new module is found first") {
  const Playground playground;
  const fs::path folder = write_files(
      playground, "p",
      {{"problem.toml", "reference = 'ref.py'\ngenerator = 'gen.sh'\n[[cases]]\nname = 'a'\n"},
       {"gen.sh", "cat \"$(dirname \"$0\")/numbers.txt\"\n"},
       {"numbers.txt", "5 5\n"},
       {"ref.py", "import lib, colorsys\nprint(getattr(colorsys, 'f', lib.f)(*map(int, input().split())))\n"},
       {"lib.py", "def f(a, b): return a * b\n"}});
  const Workspace workspace(playground.path());
  const Problem problem = workspace.find_problem(folder);
  std::set<std::string> digests;
  const auto check_answer = [&](const char* answer) {
    CHECK(load_test(problem, problem.cases.at(0)).answer.bytes() == answer);
    CHECK(digests.insert(tests_digest(workspace, problem)).second);
  };
  check_answer("25\n");
  playground.write("p/lib.py", "def f(a, b): return a + b\n");
  check_answer("10\n");
  playground.write("p/numbers.txt", "5 6\n");
  check_answer("11\n");
  playground.write("p/colorsys.py", "def f(a, b): return a - b\n");
  check_answer("-1\n");
}

TEST_CASE("a compilation is made again when a new header would be found first") {
  const Playground playground;
  const fs::path source = playground.write(
      "p/check.c", "#include <stddef.h>\n#include \"k/v.h\"\n#if __has_include(\"more.h\")\nmore\n#endif\n");
  playground.write("second/k/v.h", "second\n");
  const fs::path first = playground / "first", second = playground / "second";
  fs::create_directory(first);
  const CompilerJob job{.arguments = {"-E", "-P", "-I", first, "-I" + second.string(), source},
                        .readable = {playground.path()}};
  const auto output = [&] { return read_file(Toolchain::system().run(job).file()); };
  CHECK_CONTAINS(output(), "second");
  const std::pair<const char*, const char*> newcomers[] = {{"first/k/v.h", "in_first"},
                                                           {"p/k/v.h", "beside_it"},
                                                           {"second/stddef.h", "own_stddef"},
                                                           {"p/more.h", "more"}};
  for (const auto& [file, word] : newcomers) {
    playground.write(file, word);
    CHECK_CONTAINS(output(), word);
  }
}

}  // namespace pond::test
