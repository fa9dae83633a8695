#include "workspace/snapshot.hpp"

#include <fmt/format.h>

#include <set>

#include "history/clearance.hpp"
#include "support/hash.hpp"
#include "tests/helpers/history.hpp"

namespace pond::test {
namespace {

std::string digest_of(const RecordedWork& work, const char* folder = "a/tests") {
  return tests_digest(work.workspace, work.workspace.find_problem(work / folder));
}

constexpr const char* ranked_nodes =
    "SELECT problem || ':' || group_concat(node) FROM (SELECT * FROM rankings ORDER BY time_ns) "
    "JOIN settings ON id = setting GROUP BY setting ORDER BY setting";

}  // namespace

TEST_CASE("each edit of the tests, limits or checker gives another digest") {
  const RecordedWork work;
  std::set<std::string> digests{digest_of(work)};
  const auto edit = [&](const char* file, const char* text) {
    work.write(fs::path("a/tests") / file, text);
    CHECK_MESSAGE(digests.insert(digest_of(work)).second, std::string(file), ": ", std::string(text));
  };
  edit("1.in", "1 3\n");
  edit("1.out", "4\n");
  work.write("a/tests/2.out", "");
  edit("2.in", "");
  edit("problem.toml", "time_limit = '3 s'");
  edit("problem.toml", "memory_limit = '3 MB'");
  edit("problem.toml", "tolerance = 0.5");
  work.write("a/tests/rule.h", "int rule = 0;");
  work.write("a/tests/check.cpp", "#include \"rule.h\"\nint main() { return rule; }");
  edit("problem.toml", "checker = 'check.cpp'");
  edit("rule.h", "int rule = 1;");
  edit("check.cpp", "int main() {}");

  work.write("a/tests/driver.cpp", "#include <pond/driver.hpp>\nint a;");
  edit("problem.toml", "driver = 'driver.cpp'\n[[cases]]\nname = 'x'\nparams = { n = 1 }");
  edit("problem.toml", "driver = 'driver.cpp'\n[[cases]]\nname = 'x'\nparams = { n = 2 }");
  edit("driver.cpp", "#include <pond/driver.hpp>\nint b;");
}

TEST_CASE("each edit of a package's rules for verdicts and scores gives another digest") {
  const RecordedWork work;
  for (const char* file :
       {"h/testdata/1.in", "h/testdata/1.out", "h/testdata/2.in", "h/testdata/2.out", "h/testdata/check.sh",
        "k/data/secret/1.in", "k/data/secret/1.ans", "k/graders/grade.sh"})
    work.write(file, "");
  std::set<std::string> digests;
  const auto edit = [&](const fs::path& file, const std::string& text) {
    work.write(file, text);
    CHECK_MESSAGE(digests.insert(digest_of(work, file.begin()->c_str())).second, file.string(), ": ", text);
  };
  const std::string cases = "cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out";
  for (const char* more :
       {"}]", ", score: 10}]", ", time: 9ms}]", "}]\nchecker_type: testlib\nchecker: lcmp",
        "}]\nchecker_type: testlib\nchecker: fcmp", "}]\nchecker_type: lemon\nchecker: check.sh",
        "}]\nchecker_type: qduoj\nchecker: check.sh",
        "}]\nchecker_type: qduoj\nchecker: check.sh\njudge_extra_files: [1.in]"})
    edit("h/testdata/config.yaml", cases + more);
  for (const char* text : {"", "type: scoring"}) edit("k/problem.yaml", text);
  for (const char* text :
       {"accept_score: 2", "reject_score: 2", "range: 0 9", "grader_flags: max", "grading: custom"})
    edit("k/data/testdata.yaml", text);
  edit("k/graders/grade.sh", "echo AC 1");
  for (const char* text : {"int a;", "int b;"}) edit("k/include/cpp/add.h", text);
}

TEST_CASE("line ends, comments, the seed, saved cases and a stated digest change no digest") {
  const RecordedWork work;
  work.write("a/tests/check.cpp", "int main() {}\n");
  work.write("a/tests/problem.toml", "checker = 'check.cpp'");
  const std::string clean = digest_of(work);
  work.write("a/tests/1.in",
             "\xEF\xBB\xBF"
             "1 2\r\n");
  work.write("a/tests/check.cpp", "// 检查\r\nint main() {\r\n}\r\n");
  work.write("a/tests/problem.toml", "checker = 'check.cpp'\r\nseed = 9\r\ntitle = 'x'");
  CHECK(digest_of(work) == clean);

  Problem problem = work.workspace.find_problem(work / "a/tests");
  problem.cases.push_back({.name = "found", .role = Case::Role::untimed, .saved = true});
  problem.cases.push_back({.name = "named", .role = Case::Role::extra});
  problem.cases[0].input.clear();
  problem.cases[0].input_sha256 = sha256("1 2\n");
  CHECK(tests_digest(work.workspace, problem) == clean);
}

TEST_CASE("runs rank together only under the same tests, compiler and language") {
  const RecordedWork work;
  work.record("int a;", 30);
  work.record("int b;", 20);
  JudgeResult by_clang = official_run(1);
  by_clang.setting.compiler = "clang++ 14";
  work.record(work.source("int c;"), by_clang);
  SourceOptions older = work.on("a/tests");
  older.language = "C++11";
  work.record(work.source("int a;", older), official_run(2));
  work.write("a/tests/1.in", "easier\n");
  work.record("int d;", 3);
  work.write("a/tests/1.in", "1 2\n");
  work.record("int e;", 25);
  CHECK(work.column(ranked_nodes) == "tests:2,5,1 tests:3 tests:1 tests:4");
  CHECK(work.column("SELECT time_ns FROM rankings WHERE node = 1 ORDER BY setting") == "30 2");
}

TEST_CASE("an edit of a profile's flags starts a new setting, which the old runs do not clear") {
  const RecordedWork work;
  const auto use_flags = [&](const char* flag) {
    work.write("profiles/duck.toml", fmt::format("flags = ['{}']\n[languages]\n'C++17' = []\n", flag));
  };
  use_flags("-O2");
  work.record("int a;", 10);
  use_flags("-O0");
  CHECK_CONTAINS(objection_to_submitting(work.workspace, work.source("int a;")).value(), "flags");
  work.record("int b;", 90);
  CHECK(stored_node(work.workspace, "@best", {}) == 2);
  use_flags("-O2");
  CHECK(stored_node(work.workspace, "@best", {}) == 1);
  work.record("int c;", 20);
  CHECK(work.column(ranked_nodes) == "tests:1,3 tests:2");
}

TEST_CASE("two folders of one name are two problems, and a folder that moves is the same one") {
  const RecordedWork work;
  work.record("int a;", 10);
  work.record(work.source("int a;", work.on("b/tests")), official_run(1));
  CHECK(work.column("SELECT problem FROM nodes ORDER BY id") == "tests b/tests");
  CHECK(work.column("SELECT child FROM edges").empty());
  CHECK(resolve_source(work.workspace, "@2", {}).problem->folder == work.workspace.root() / "b/tests");

  fs::rename(work / "a", work / "c");
  CHECK(work.record(work.source("int a;", work.on("c/tests")), official_run(10)) == 1);
  CHECK(resolve_source(work.workspace, "@1", {}).problem->folder == work.workspace.root() / "c/tests");

  work.write("mmmf4k/1.in", "");
  work.write("mmmf4k/1.out", "");
  work.record(work.source("int a;", work.on("mmmf4k")), official_run(1));
  CHECK(work.column("SELECT problem FROM nodes WHERE id = 3") == "./mmmf4k");
}

TEST_CASE("the objective, the run model, the CPU and a derived limit each start a setting") {
  const RecordedWork work;
  const auto with_profile = [&](const std::string& lines) {
    work.write("profiles/duck.toml", lines + "\n[languages]\n'C++17' = []\n");
    work.record("int a;", 10);
  };
  with_profile("");
  with_profile("objective = 'sum'");
  with_profile("run_model = 'process'");
  CHECK(!objection_to_submitting(work.workspace, work.source("int a;")));
  with_profile("cpu = { features = ['avx'] }");
  JudgeResult derived = official_run(10);
  derived.setting = RecordedWork::setting_at(work.workspace, work.source("int a;"), derived.setting);
  derived.setting.derived_limit_ns = 1000;
  record_run(work.workspace, work.source("int a;"), derived);
  CHECK(work.column("SELECT count(*) FROM rankings") == "5");

  work.write("profiles/duck.toml", "run_model = 'judgeduck'\n[languages]\n'C++17' = []\n");
  CHECK_CONTAINS(objection_to_submitting(work.workspace, work.source("int a;")).value(), "run model");
}

TEST_CASE("a problem of format 1 keeps its name, and its runs, whose tests are not known, rank apart") {
  const RecordedWork work;
  work.write(".pond/lineage.db", read_file(test_file("cases/stores/version-1-full.db")));
  JudgeResult run = official_run(4'000'000);
  run.setting.compiler = "g++ 9.3.0";
  CHECK(work.record(work.source("int a;"), run) == 10);
  CHECK(work.column(ranked_nodes).starts_with("tests:"));
  CHECK(work.column(ranked_nodes).ends_with(" tests:10"));
  CHECK(stored_node(work.workspace, "@best", {}) == 10);
  CHECK(work.column("PRAGMA foreign_key_check").empty());
}

}  // namespace pond::test
