#include "history/clearance.hpp"

#include "history/best.hpp"
#include "support/error.hpp"
#include "tests/helpers/history.hpp"

namespace pond::test {

TEST_CASE("@best is the last winner of try, or else the lowest median") {
  const RecordedWork work;
  const auto best = [&](const SourceOptions& options = {}) {
    return stored_node(work.workspace, "@best", options);
  };
  CHECK_THROWS_AS(best(), InputError);
  work.record("int a;", 30);
  work.record("int b;", 10);
  work.record("int c;", 20);
  CHECK(best() == 2);

  const Setting setting =
      RecordedWork::setting_at(work.workspace, work.source("int a;"), {.machine = "here"});
  record_attempt(work.workspace, {setting, 1, 2, lineage::Decision::better, true, 2});
  record_attempt(work.workspace, {setting, 3, 1, lineage::Decision::better, true, 1});
  record_attempt(work.workspace, {setting, 2, 3, lineage::Decision::inconclusive, true, 3});
  CHECK(best() == 3);

  SUBCASE("a winner that fails later is passed over") {
    work.record(work.source("int c;"), official_run(1, "here", Verdict::wrong_answer));
    CHECK(best() == 1);
  }
  SUBCASE("another profile or language has its own") {
    SourceOptions local = work.on("a/tests"), older = local;
    local.profile = "local";
    older.language = "c++11";
    CHECK_THROWS_AS(best(local), InputError);
    work.record(work.source("int d;", local), official_run(1));
    work.record(work.source("int e;", older), official_run(1));
    CHECK(best() == 3);
    CHECK(best(local) == 4);
    CHECK(best(older) == 5);
  }
  SUBCASE("the problem is the one named, that of the other source, or the one used last") {
    work.record(work.source("int d;", work.on("b/tests")), official_run(1));
    CHECK(best() == 4);
    CHECK(best(work.on("a/tests")) == 3);
    CHECK(resolve_pair(work.workspace, "@best", "@1", {})[0].node == 3);
    CHECK(resolve_pair(work.workspace, "@1", "@BEST", {})[1].node == 3);
  }
  SUBCASE("edited tests have none") {
    work.write("a/tests/1.in", "edited");
    CHECK_THROWS_AS(best(), InputError);
    work.record("int a;", 40);
    CHECK(best() == 1);
  }
}

TEST_CASE("a file keeps its last problem and the cases that failed there") {
  const RecordedWork work;
  CHECK(!work.source("int a;", {}).problem);
  JudgeResult failed = official_run(1, "here", Verdict::wrong_answer);
  failed.cases = {{.name = "1"}, {.name = "2", .verdict = Verdict::wrong_answer}};
  work.record("int a;", 1);
  work.record(work.source("int a;", work.on("b/tests")), failed);
  const Source edited = work.source("int b;", {});
  CHECK(edited.problem.value().folder == work.workspace.root() / "b/tests");
  CHECK(join(cases_that_failed_last(work.workspace, edited), " ") == "2");
  CHECK(cases_that_failed_last(work.workspace, work.source("int b;")).empty());

  work.record("int a;", 1);  // an older node, and a later run
  CHECK(work.source("int b;", {}).problem.value().folder == work.workspace.root() / "a/tests");
  fs::remove_all(work / "a");
  CHECK(!work.source("int b;", {}).problem);
}

TEST_CASE("only a run under the target's profile and language, and the present tests, clears a source") {
  const RecordedWork work;
  const auto objection = [&] {
    return objection_to_submitting(work.workspace, work.source("int a;")).value_or("none");
  };
  CHECK_CONTAINS(objection(), "no run of all the judged cases");

  SourceOptions local = work.on("a/tests"), older = local;
  local.profile = "local";
  older.language = "C++11";
  for (const auto& options : {local, older}) work.record(work.source("int a;", options), official_run(1));
  CHECK_CONTAINS(objection(), "no run as C++17 under the profile duck");

  work.record(work.source("int a;"), official_run(1, "there"));
  work.record(work.source("int a;", older), official_run(1, "here", Verdict::compile_error));
  CHECK(objection() == "none");

  work.write("a/tests/1.in", "edited");
  CHECK_CONTAINS(objection(), "have changed");
  work.record(work.source("int a;"), official_run(1, "here", Verdict::time_limit));
  CHECK_CONTAINS(objection(), "Time Limit Exceeded");
}

}  // namespace pond::test
