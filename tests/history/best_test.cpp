#include "history/best.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "history/clearance.hpp"
#include "history/current.hpp"
#include "tests/helpers/fake_work.hpp"
#include "tests/helpers/history.hpp"
#include "workflow/history/annotate.hpp"
#include "workflow/history/ranking.hpp"

namespace pond::test {
namespace {

// Random commands on a few sources, of which some are wrong, with others in the middle of them.
class BusyWorkspace {
 public:
  explicit BusyWorkspace(uint64_t seed) : random_(seed) {
    for (int index = 0; index < source_count; ++index)
      files_.push_back(work_.file(std::to_string(index), fake_source({1000 + 100 * index}, fault_of(index))));
    work_.runner.after_job = [this](const Job& job) {
      if (job.task != Task::build && depth_ < 2 && random_() % 4 == 0) step();
    };
  }

  void step() {
    ++depth_;
    const int index = static_cast<int>(random_() % source_count);
    try {
      act(index, files_[index], files_[random_() % source_count]);
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      CHECK_MESSAGE(
          (message.starts_with("there is nothing to compare with") || message.starts_with("'best'")),
          message);
    }
    --depth_;
    check();
  }

  int bests = 0;

 private:
  static constexpr int source_count = 6;

  static std::string fault_of(int index) {
    if (index == 0 || index == 2) return fmt::format("seed{}", index + 1);
    return index == 1 ? "edited" : "";
  }

  void act(int index, const std::string& file, const std::string& other) {
    switch (random_() % 9) {
      case 0: work_.judge(file); break;
      case 1: work_.compare(file, other); break;
      case 2: work_.attempt(file, {.against = other}); break;
      case 3: place_tag(work_.workspace, file, work_.options(), random_() % 2 ? "best" : "mine"); break;
      case 4:
        if (work_.stress(file, fault_of(index)).failure) refuted_.insert(index);
        break;
      case 5:
        if (depth_ == 1) work_.write("p/2.in", random_() % 2 ? "edited" : "second");
        break;
      default: work_.attempt(file);
    }
  }

  // It asks the documented views, and knows which sources are wrong.
  void check() {
    auto store = read_store(work_.workspace);
    const auto best = plain_best(work_.workspace, store, "p");
    if (!best) return;
    ++bests;
    const int index = std::stoi(store.texts("SELECT kernel FROM nodes WHERE id = ?", {best->node}).at(0));
    CHECK(!refuted_.contains(index));
    CHECK((index != 1 || read_file(work_ / "p/2.in") != "edited"));
    CHECK(!store.integer(R"sql(
      SELECT 1 FROM comparisons JOIN comparison_settings ON comparison = id JOIN rankings USING (setting)
      WHERE setting = ?2 AND ((a = ?1 AND b = node AND result = 'faster') OR (b = ?1 AND a = node AND result = 'slower'))
        AND a != b)sql",
                         {best->node, best->setting.id}));
    CHECK(rank_nodes(work_.workspace, {"p"}, 1).nodes.at(0).id == best->node);
    CHECK(!objection_to_submitting(work_.workspace, resolve_source(work_.workspace, "@best", {})));
  }

  FakeWork work_;
  std::mt19937_64 random_;
  std::vector<std::string> files_;
  std::set<int> refuted_;
  int depth_ = 0;
};

}  // namespace

TEST_CASE("in any order of commands, @best is never known to be wrong or beaten") {
  int bests = 0;
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    BusyWorkspace workspace(seed);
    for (int step = 0; step < 20; ++step) workspace.step();
    bests += workspace.bests;
  }
  CHECK(bests > 80);
}

TEST_CASE("until a try has made a holder, @best has the lowest time, and a challenger meets the next") {
  const RecordedWork work;
  for (const auto& [text, time_ns] :
       {std::pair("int a;", 30), std::pair("int b;", 10), std::pair("int c;", 20)})
    work.record(text, time_ns);
  auto store = read_store(work.workspace);
  CHECK(best_node(store, 1) == 2);
  CHECK(best_node(store, 1, 2) == 3);

  const Setting setting = load_setting(store, 1);
  CHECK(!record_attempt(work.workspace, {setting, 2, 1, lineage::Decision::better, true, 1}));
  CHECK(record_attempt(work.workspace, {setting, 2, 3, lineage::Decision::inconclusive, true, 3}));
  CHECK(best_node(store, 1) ==
        3);  // a lower time does not make the best of a node that was tried and did not win
}

TEST_CASE("where nodes beat each other in a circle, the oldest result gives way") {
  const RecordedWork work;
  for (const char* text : {"int a;", "int b;", "int c;"}) work.record(text, 10);
  auto store = write_store(work.workspace);
  const auto beats = [&](lineage::NodeId winner, lineage::NodeId loser) {
    add_comparison(
        store,
        {.a = loser, .b = winner, .setting = load_setting(store, 1), .ratio = Ratio{0.9, 0.8, 0.95, 9}});
    return best_node(store, 1);
  };
  CHECK(beats(2, 1) == 2);
  CHECK(beats(3, 2) == 3);
  CHECK(beats(1, 3) == 1);
  CHECK(beats(3, 1) == 3);
}

TEST_CASE("a run that was cut short never ranks, and its failure ends the node's rank and clearance") {
  const RecordedWork work;
  work.record("int a;", 30);
  work.record("int b;", 20);
  JudgeResult stopped = official_run(1, "here", Verdict::wrong_answer);
  stopped.cases = {{.name = "saved", .verdict = Verdict::wrong_answer}};
  stopped.skipped_cases = 2;
  work.record(work.source("int b;"), stopped);
  CHECK(work.column("SELECT official || cut_short FROM runs JOIN run_settings ON run = id") == "10 10 01");
  const Ranking ranking = rank_nodes(work.workspace, {"tests"}, 10);
  REQUIRE(ranking.nodes.size() == 1);
  CHECK(ranking.nodes[0].id == 1);
  CHECK_CONTAINS(objection_to_submitting(work.workspace, work.source("int b;")).value(), "Wrong Answer");
}

}  // namespace pond::test
