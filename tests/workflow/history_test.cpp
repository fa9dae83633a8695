#include "workflow/history/browse.hpp"

#include <algorithm>

#include "lineage/submissions.hpp"
#include "support/error.hpp"
#include "tests/helpers/history.hpp"
#include "workflow/history/annotate.hpp"
#include "workflow/history/ranking.hpp"
#include "workflow/history/report.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {
namespace {

// Its case "big" has these three samples, and "small" takes a tenth of each.
JudgeResult sampled_run(const char* code, const std::vector<int64_t>& samples) {
  JudgeResult run = official_run(samples[1]);
  run.code_sha256 = code;
  run.cases = {{.name = "small", .samples_ns = samples, .time_ns = samples[1] / 10},
               {.name = "big", .samples_ns = samples, .time_ns = samples[1]}};
  for (int64_t& sample : run.cases[0].samples_ns) sample /= 10;
  return run;
}

// @1 - @2 (the same code) - @3 (within the spread) - @4 (beyond it)
struct NoisyHistory : RecordedWork {
  NoisyHistory() {
    record(source("int a;"), sampled_run("A", {990, 1000, 1010}));
    record(source("int renamed;"), sampled_run("A", {890, 900, 910}));
    record(source("int b;"), sampled_run("B", {870, 880, 900}));
    record(source("int c;"), sampled_run("C", {430, 440, 450}));
  }

  void compare(lineage::NodeId a, lineage::NodeId b, const Ratio& ratio, const char* machine = "here") const {
    auto store = write_store(workspace);
    const Setting setting = setting_at(workspace, source("int a;"), {.machine = machine});
    add_comparison(store, {.a = a, .b = b, .setting = setting, .ratio = ratio, .cases = {{"big", ratio}}});
  }

  void submit(lineage::NodeId node, const SubmissionRef& ref, int64_t time_ns, bool outdated = false) const {
    auto store = write_store(workspace);
    const Submission entry{.ref = ref,
                           .author = "me",
                           .source = source_of(store, node).value().text,
                           .final = true,
                           .result = {"Accepted", 100, time_ns, 8},
                           .outdated = outdated};
    store.write([&] { record_submission(store, entry, {.problem = "tests", .node = node}); });
  }

  ShownNode show(const char* spec) const { return show_node(workspace, spec, {}, 20); }

  // Oldest first.
  std::string logged_changes() const {
    std::vector<std::string> changes;
    for (const auto& node : list_nodes(workspace, {}, 10).items)
      if (node.change) changes.insert(changes.begin(), format_change(*node.change));
    return join(changes, "; ");
  }
};

std::string names_of_nodes(const std::vector<lineage::Node>& nodes) {
  std::vector<std::string> names(nodes.size());
  std::ranges::transform(nodes, names.begin(), node_name, &lineage::Node::id);
  return join(names, " ");
}

std::string records_in(const report::Progress& progress) {
  std::vector<std::string> labels;
  for (const auto& timed : progress.times)
    if (timed.is_record) labels.push_back(timed.label);
  return join(labels, " ");
}

}  // namespace

TEST_CASE("a change is told by the code, then by a comparison, then by the runs' spread") {
  const NoisyHistory history;
  CHECK(history.logged_changes() == "same code; -2.22% (unpaired); -50.00%");
  CHECK(history.show("@2").chain.local.value().change.value == 0);

  history.compare(1, 2, {0.9, 0.89, 0.91, 20});           // the same code stays the same
  history.compare(3, 2, {1.25, 1.2, 1.3, 20});            // the child was its baseline
  history.compare(3, 4, {0.1, 0.09, 0.11, 20}, "there");  // in another setting
  history.compare(3, 4, {0.2, {}, {}, 2});                // too short for an interval
  CHECK(history.logged_changes() == "same code; -20.00% (paired); -50.00%");
  history.compare(3, 4, {0.99, 0.97, 1.02, 20});
  CHECK(history.logged_changes() == "same code; -20.00% (paired); -1.00% (in noise)");

  const auto cases = history.show("@3").cases;
  REQUIRE(cases.size() == 2);
  CHECK(cases[0].name == "small");
  CHECK(cases[0].before_ns == 90);
  CHECK(format_change(cases[0].change.value()) == "-2.22% (unpaired)");
  CHECK(cases[1].change.value().low.value() == doctest::Approx(1 / 1.3 - 1));
  CHECK(format_change(history.show("@2").cases.at(1).change.value()) == "same code");
}

TEST_CASE("the same tokens are the same code, whichever harness they were linked with") {
  const NoisyHistory history;
  history.record(history.source("int  c; // again"), sampled_run("C, linked anew", {300, 310, 320}));
  CHECK(format_change(history.show("@5").node.change.value()) == "same code");
}

TEST_CASE("each judge's times are ranked and compared apart, on its present tests") {
  const NoisyHistory history;
  history.submit(1, {"duck", "1"}, 500);
  history.submit(2, {"duck", "2"}, 400);
  history.submit(3, {"duck", "3"}, 300);
  history.submit(4, {"yosupo", "1"}, 10, true);
  history.submit(3, {"yosupo", "2"}, 900);
  CHECK(format_change(history.show("@2").node.remote_change.value()) == "same code");
  CHECK(format_change(history.show("@3").node.remote_change.value()) == "-25.00%");
  CHECK(!history.show("@4").node.remote_change);
  CHECK(history.show("yosupo:2").node.remote.value().result.time_ns == 900);

  const Ranking last_used = rank_nodes(history.workspace, {"tests", true}, 10);
  CHECK(names_of_nodes(last_used.nodes) == "@3");
  CHECK(last_used.nodes.at(0).remote.value().result.time_ns == 900);
  const RankRequest on_duck{.problem = "tests", .online = true, .profile = "duck"};
  CHECK(names_of_nodes(rank_nodes(history.workspace, on_duck, 10).nodes) == "@3 @2 @1");

  const report::Section section = report::gather(history.workspace, "", "me", 10).at(0);
  REQUIRE(section.online.size() == 2);
  CHECK(section.online[0].best.value().label == "duck:3");
  CHECK(records_in(section.online[0]) == "duck:1 duck:3");
  CHECK(section.online[1].best.value().label == "yosupo:2");
  CHECK(records_in(section.local.at(0)) == "@1 @4");
}

TEST_CASE("a ranking is of the present tests, or says that they have changed") {
  const NoisyHistory history;
  const auto rank = [&](const RankRequest& request = {"tests"}) {
    return rank_nodes(history.workspace, request, 3);
  };
  CHECK(names_of_nodes(rank().nodes) == "@4 @3 @2");
  history.write("a/tests/1.in", "edited");
  CHECK(rank().tests_changed);
  CHECK(!rank().nodes.at(0).is_best);
  history.record("int d;", 5);
  CHECK(names_of_nodes(rank().nodes) == "@5");
  history.write("a/tests/1.in", "1 2\n");
  CHECK(names_of_nodes(rank().nodes) == "@4 @3 @2");
  CHECK_THROWS_AS(rank({.problem = "tests", .language = "C"}), InputError);

  history.record(history.source("int a;", history.on("b/tests")), official_run(1));
  CHECK(names_of_nodes(rank({history / "b/tests"}).nodes) == "@6");
  CHECK(names_of_nodes(rank({history / "a/tests"}).nodes) == "@4 @3 @2");
}

TEST_CASE("notes and tags are written, found and removed") {
  const NoisyHistory history;
  const Workspace& workspace = history.workspace;
  CHECK(write_note(workspace, "@3", {}, {.text = " 缓存 misses ", .dead_end = true}).figure ==
        "-2.22% (unpaired) against @2");
  CHECK_THROWS_AS(write_note(workspace, "@3", {}, {.text = " "}), InputError);
  CHECK_THROWS_AS(write_note(workspace, "@9", {}, {.text = "no such node"}), InputError);
  CHECK(search_nodes(workspace, "缓存", "", 5).items.at(0).node.dead_end);

  // A file that has a problem gets a node.
  CHECK(place_tag(workspace, history.write("k.cpp", "int fresh;"), {}, "@next").tag.node == 5);
  CHECK(exact_source(workspace, "@next", {}).bytes == "int fresh;");
  CHECK(place_tag(workspace, "@best", {}, "NEXT").moved_from == 5);
  CHECK(names_of_nodes(list_nodes(workspace, {.tag = "next"}, 5).items) == "@4");
  CHECK(list_nodes(workspace, {.ancestors_of = "@next"}, 3).has_more);
  CHECK(delete_tag(workspace, "next").node == 4);
  CHECK(list_tags(workspace).empty());
  CHECK(query_store(workspace, "SELECT * FROM notes").rows.size() == 1);
}

TEST_CASE("reading the history makes no store") {
  const RecordedWork work;
  CHECK(list_nodes(work.workspace, {}, 5).items.empty());
  CHECK(search_nodes(work.workspace, "text", "", 5).items.empty());
  CHECK(rank_nodes(work.workspace, {"mmmf4k"}, 5).nodes.empty());
  CHECK_THROWS_AS(report::gather(work.workspace, "", "", 5), InputError);
  CHECK_THROWS_AS(delete_tag(work.workspace, "none"), InputError);
  CHECK_THROWS_AS(write_note(work.workspace, "@1", {}, {.text = "text"}), InputError);
  CHECK(!fs::exists(work / ".pond"));
}

}  // namespace pond::test
