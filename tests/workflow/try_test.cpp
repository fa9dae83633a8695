#include "workflow/measure/try.hpp"

#include "history/clearance.hpp"
#include "tests/helpers/fake_work.hpp"
#include "workflow/history/annotate.hpp"
#include "workflow/history/browse.hpp"
#include "workflow/history/ranking.hpp"
#include "workflow/history/report.hpp"
#include "workflow/measure/tune/tune.hpp"

namespace pond::test {
namespace {

using lineage::Decision;

constexpr const char* dead_end_nodes = "SELECT node FROM notes WHERE dead_end";

std::string ranking_of(const FakeWork& work) {
  std::vector<std::string> ids;
  for (const auto& node : rank_nodes(work.workspace, {"p"}, 10).nodes) ids.push_back(std::to_string(node.id));
  return join(ids, " ");
}

std::string objection_to(const FakeWork& work, const std::string& spec) {
  return objection_to_submitting(work.workspace, resolve_source(work.workspace, spec, work.options()))
      .value_or("none");
}

}  // namespace

TEST_CASE("a challenger takes @best only by beating the holder, and a loser is a dead end until it wins") {
  FakeWork work;
  CHECK(work.attempt(work.file("a", fake_source({1000}))).meeting.decision == Decision::first);
  const Tried better = work.attempt(work.file("a", fake_source({900})));
  CHECK(better.meeting.decision == Decision::better);
  CHECK(better.meeting.against == 1);
  CHECK(better.plain_best == 2);
  CHECK(work.runner.pairs == fewest_pairs_for_interval);
  CHECK(work.runner.checks == 0);

  const Tried worse =
      work.attempt(work.file("a", fake_source({990})), {.judging = {.message = "wider tile"}});
  CHECK(worse.meeting.decision == Decision::worse);
  CHECK_CONTAINS(worse.figure, "against @2, 99% interval +");
  CHECK(work.column("SELECT text FROM notes WHERE dead_end") == "wider tile");
  CHECK(work.attempt(work.file("a", "int other;\n" + fake_source({900}))).meeting.ratio()->is_negligible());
  CHECK(work.attempt(work.file("a", fake_source({1}, "second"))).figure == "Wrong Answer on 2");
  CHECK(work.attempt(work.file("a", "int nothing;")).figure == "Compile Error");
  CHECK(work.best() == 2);

  work.stress("@2", "seed");
  CHECK(work.column(dead_end_nodes) == "5 6");
  CHECK(work.best() == 1);
  CHECK(work.attempt("@3").meeting.decision == Decision::better);
  CHECK(work.best() == 3);
}

TEST_CASE("an edited comment is neither built nor run, and is cleared as its twin is") {
  FakeWork work;
  work.attempt(work.file("a", fake_source({1000})));
  const int builds = work.runner.builds;
  const std::string edited = work.file("a", "// 注释\r\n" + fake_source({1000}));
  for (const int run_of : {1, 2}) {
    const Tried tried = work.attempt(edited);
    CHECK(tried.meeting.decision == Decision::same_code);
    CHECK(tried.judged.run_of == run_of);
  }
  CHECK(work.runner.builds == builds);
  CHECK(work.runner.judgings == 1);
  CHECK(work.column("SELECT node FROM runs") == "1 2");
  CHECK(objection_to(work, edited) == "none");

  work.attempt(work.file("a", fake_source({1000}) + "int line = __LINE__;"));
  work.attempt(work.file("a", "\n" + fake_source({1000}) + "int line = __LINE__;"));
  CHECK(work.runner.builds == builds + 2);
  CHECK(work.best() == 1);
}

TEST_CASE("a named rival decides nothing about @best, and makes no dead end") {
  FakeWork work;
  const std::string slow = work.file("slow", fake_source({5000})),
                    fastest = work.file("fastest", fake_source({10}));
  work.attempt(work.file("fast", fake_source({200})));
  const Tried middle = work.attempt(work.file("middle", fake_source({2000})), {.against = slow});
  CHECK(middle.meeting.decision == Decision::better);
  CHECK(middle.with_best->decision == Decision::worse);
  CHECK(work.best() == 1);

  const Tried faster = work.attempt(work.file("faster", fake_source({100})), {.against = fastest});
  CHECK(faster.meeting.decision == Decision::worse);
  CHECK(work.best() == faster.judged.node);
  CHECK(work.column(dead_end_nodes).empty());

  work.attempt(work.file("wrong", fake_source({1}, "first")),
               {.judging = {.conditions = {.time_limit = 1}}, .against = "@1"});
  CHECK(work.column(dead_end_nodes).empty());

  const int comparisons = work.runner.comparisons;
  CHECK(!work.attempt(work.file("faster", fake_source({50})), {.against = "@best"}).with_best);
  CHECK(work.runner.comparisons == comparisons + 1);
  CHECK(work.best() == 7);
  CHECK_THROWS_AS(work.attempt("@7", {.against = work.file("wrong", fake_source({1}, "first"))}), InputError);
}

TEST_CASE("a try whose rival has lost its place meanwhile meets the new best") {
  FakeWork work;
  work.attempt(work.file("slow", fake_source({5000})));
  work.runner.after_job = [&](const Job& job) {
    if (job.task != Task::compare) return;
    work.runner.after_job = {};
    work.attempt(work.file("fast", fake_source({200})));
  };
  const Tried middle = work.attempt(work.file("middle", fake_source({2000})));
  CHECK(middle.meeting.decision == Decision::worse);
  CHECK(middle.meeting.against == 3);
  CHECK(work.best() == 3);
}

TEST_CASE("a clear win is decided whatever the budget, and a slow rival is not waited for") {
  FakeWork work;
  work.attempt(work.file("a", fake_source({6'000'000})));
  const Tried tried = work.attempt(work.file("a", fake_source({40'000})), {.measuring = {.budget_ns = 1000}});
  CHECK(tried.meeting.decision == Decision::better);
  CHECK(tried.meeting.comparison->compared.conclusion.stopped_side == 0);
  CHECK(tried.meeting.ratio()->median == doctest::Approx(1.0 / 150).epsilon(0.02));
  CHECK(work.attempt(work.file("a", fake_source({39'900})), {.measuring = {.budget_ns = 1000}})
            .meeting.decision == Decision::inconclusive);
}

TEST_CASE(
    "a saved failure ends the rank and the clearance of all that has that code, until it is passed or "
    "deleted") {
  FakeWork work;
  work.attempt(work.file("right", fake_source({2000})));
  const std::string wrong = work.file("wrong", fake_source({100}, "seed3"));
  const std::string twin = work.file("twin", "// The same.\n" + fake_source({100}, "seed3"));
  work.attempt(wrong);
  work.judge(twin);
  CHECK(work.stress(wrong, "seed3", false).failure);
  CHECK(ranking_of(work).starts_with("2 "));

  const fs::path saved = work.stress(wrong, "seed3").failure->input_file;
  CHECK(ranking_of(work) == "1");
  CHECK_CONTAINS(objection_to(work, twin), "fails the saved case " + saved.stem().string());
  CHECK(!list_nodes(work.workspace, {}, 1).items.at(0).is_cleared());
  CHECK(work.attempt(twin).meeting.decision == Decision::failed);

  fs::remove(saved);
  work.judge(wrong);
  CHECK(objection_to(work, wrong) == "none");
  CHECK(work.best() == 2);
}

TEST_CASE(
    "a holder that fails a new saved case loses its place to the next, which the challenger must beat") {
  FakeWork work;
  work.attempt(work.file("right", fake_source({1000})));
  work.attempt(work.file("wrong", fake_source({100}, "seed")));
  work.stress(work.file("other", fake_source({7}, "seed")), "seed");
  const Tried tried = work.attempt(work.file("slower", fake_source({3000})));
  CHECK(tried.meeting.decision == Decision::worse);
  CHECK(tried.meeting.against == 1);
  CHECK(ranking_of(work) == "1 4");
}

TEST_CASE("a failure that is saved while the source is judged still holds") {
  FakeWork work;
  const std::string wrong = work.file("wrong", fake_source({100}, "seed"));
  work.runner.after_job = [&](const Job& job) {
    if (job.task == Task::judge) work.stress(wrong, "seed");
  };
  CHECK(work.attempt(wrong).meeting.decision == Decision::failed);
  CHECK(work.best() == 0);
}

TEST_CASE("every command goes by the problem's objective, and another one decides nothing") {
  FakeWork work;
  work.write("p/problem.toml", "objective = 'geomean'");
  work.judge(work.file("a", fake_source({1000, 1000})));
  work.judge(work.file("b", fake_source({30, 2000})));
  CHECK(ranking_of(work) == "2 1");
  CHECK(work.best() == 2);
  CHECK(work.attempt("@2").meeting.decision == Decision::better);

  const Tried by_max = work.attempt("@1", {.measuring = {.objective = Objective::max}});
  CHECK(by_max.meeting.decision == Decision::better);
  CHECK(work.best() == 2);
}

TEST_CASE("the best of another language is not what a plain @best gives") {
  FakeWork work;
  work.attempt(work.file("a", fake_source({1000})));
  const Tried tried =
      work.attempt(work.file("a", fake_source({10})), {.judging = {.source = {.language = "C++20"}}});
  CHECK(tried.best == 2);
  CHECK(tried.plain_best == 1);
  CHECK(ranking_of(work) == "1");
  CHECK_THROWS_AS(place_tag(work.workspace, "@2", {}, "Best"), InputError);
}

TEST_CASE("a judged node that looks faster is named, and takes @best once it is shown to be") {
  FakeWork work;
  work.attempt(work.file("a", fake_source({1000})));
  work.judge(work.file("b", fake_source({500})));
  CHECK(rank_nodes(work.workspace, {"p"}, 10).contender == 2);
  CHECK(ranking_of(work) == "1 2");
  work.compare("@1", "@2", true);
  CHECK(work.best() == 1);
  work.compare("@1", "@2");
  CHECK(work.best() == 2);
  CHECK(!rank_nodes(work.workspace, {"p"}, 10).contender);
}

TEST_CASE("the history shows paired figures, however noisy the single runs were") {
  FakeWork work;
  work.runner.after_job = [&](const Job& job) { work.runner.noise = job.task == Task::build ? 0.2 : 0.001; };
  for (const int time : {1000, 974, 1100, 950}) work.attempt(work.file("a", fake_source({time})));
  const auto nodes = list_nodes(work.workspace, {}, 10).items;
  CHECK(nodes.at(0).is_best);
  CHECK(nodes.at(0).change->value == doctest::Approx(950.0 / 1100 - 1).epsilon(0.01));  // by way of @2
  CHECK(nodes.at(2).change->value == doctest::Approx(-0.026).epsilon(0.005));
  CHECK(show_node(work.workspace, "@4", {}, 9).chain.local->change.value ==
        doctest::Approx(-0.05).epsilon(0.005));
  CHECK(ranking_of(work).starts_with("4 2 "));

  const auto progress = report::gather(work.workspace, "p", "", 10).at(0).local.at(0);
  CHECK(progress.best->node == 4);
  for (const auto& timed : progress.times) CHECK(timed.is_record == (timed.node != 3));
}

TEST_CASE("tune finds the fastest knob, and stops confirming it once that is clear") {
  FakeWork work;
  TuneRequest request{work.file("k", "namespace knob { constexpr int cost = 3; }\n" + fake_source({1000})),
                      work.options()};
  request.source.defines = {"cost=2,3,5"};
  const Tuned tuned = tune_source(work.workspace, work.runner, request);
  CHECK(tuned.result.best == Knobs{{"cost", "2"}});
  CHECK(tuned.result.confirmation.ratio->pairs == fewest_pairs_for_interval);
  CHECK(work.column("SELECT result FROM comparisons") == "faster");
}

}  // namespace pond::test
