#include "lineage/runs.hpp"

#include "lineage/notes.hpp"
#include "support/json.hpp"

namespace pond::lineage {
namespace {

int64_t setting_for(Store& store, NodeId node, const JudgeResult& result) {
  store.run(
      "INSERT OR IGNORE INTO setting (problem, machine, profile) SELECT problem, ?, ? FROM node WHERE id = ?",
      {result.machine, result.profile, node});
  return *store.integer(
      "SELECT setting.id FROM node JOIN setting USING (problem) WHERE machine = ? AND profile = ? AND "
      "node.id = ?",
      {result.machine, result.profile, node});
}

void add_run_case(Store& store, int64_t run, int64_t position, const CaseResult& test) {
  const auto& accuracy = test.accuracy;
  store.run("INSERT INTO run_case VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            {run, position, test.name, test.seed, to_string(test.verdict), test.message, test.time_ns,
             Json(test.samples_ns).dump(-1), test.memory_kb, test.page_faults,
             accuracy ? std::optional(accuracy->max_abs_error) : std::nullopt,
             accuracy ? std::optional(accuracy->tolerance) : std::nullopt, test.over_tolerance,
             test.output_sha256});
}

// The median, since the least would favour whichever node was judged most often.
void update_timing(Store& store, NodeId node, int64_t setting, const JudgeResult& last) {
  store.run("DELETE FROM timing WHERE node = ? AND setting = ?", {node, setting});
  if (last.verdict != Verdict::accepted || !last.time_ns) return;
  const auto times = store.integers(
      "SELECT time_ns FROM run WHERE node = ? AND setting = ? AND official AND verdict = 'Accepted' "
      "AND time_ns NOT NULL ORDER BY time_ns",
      {node, setting});
  const int64_t median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  store.run("INSERT INTO timing VALUES (?, ?, ?, ?, ?)",
            {node, setting, median, last.memory_kb, times.size()});
}

}  // namespace

void add_run(Store& store, NodeId node, const JudgeResult& result, std::string_view message) {
  const int64_t setting = setting_for(store, node, result);
  const int64_t run = store.insert(
      "INSERT INTO run (node, setting, verdict, score, time_ns, memory_kb, official, compiler, language, "
      "seed, "
      "code_sha256, message) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {node, setting, to_string(result.verdict), result.score, result.time_ns, result.memory_kb,
       result.official, result.compiler, result.language, result.seed, result.code_sha256, message});
  for (size_t i = 0; i < result.cases.size(); ++i) add_run_case(store, run, i, result.cases[i]);
  store.run(
      "UPDATE node SET run = ?1 WHERE id = ?2 AND (?3 OR NOT EXISTS "
      "(SELECT 1 FROM run WHERE run.id = node.run AND official))",
      {run, node, result.official});
  if (result.official) {
    store.run("UPDATE setting SET last_run = ? WHERE id = ?", {run, setting});
    update_timing(store, node, setting, result);
  }
  add_message(store, node, message);
}

std::vector<Run> runs_of(Store& store, NodeId node) {
  return store.all(
      "SELECT id, verdict, time_ns, memory_kb, official, machine, profile, compiler, language, seed, "
      "message, "
      "created FROM runs WHERE node = ? ORDER BY id DESC",
      {node}, [](Row& row) {
        return Run{row.integer(),       row.text(),
                   row.maybe_integer(), row.maybe_integer(),
                   row.flag(),          row.text(),
                   row.text(),          row.text(),
                   row.text(),          static_cast<uint64_t>(row.integer()),
                   row.text(),          row.text()};
      });
}

}  // namespace pond::lineage
