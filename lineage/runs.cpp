#include "lineage/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lineage/comments.hpp"
#include "lineage/notes.hpp"
#include "lineage/refutations.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

void add_run_case(Store& store, int64_t run, int64_t position, const CaseResult& test) {
  const auto& accuracy = test.accuracy;
  store.run("INSERT INTO run_case VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            {run, position, test.name, test.seed, to_string(test.verdict), test.message, test.time_ns,
             Json(test.samples_ns).dump(-1), test.memory_kb, test.page_faults,
             accuracy ? std::optional(accuracy->max_abs_error) : std::nullopt,
             accuracy ? std::optional(accuracy->tolerance) : std::nullopt, test.over_tolerance,
             test.output_sha256});
}

// The run's time had every case taken the sample that `pick` chooses.
std::optional<int64_t> time_from_samples(const JudgeResult& result, const auto& pick) {
  return objective_time(result.cases, result.setting.objective, [&](const CaseResult& test) {
    return test.samples_ns.empty() ? std::nullopt : std::optional(pick(test.samples_ns));
  });
}

constexpr std::string_view run_ranks = "official AND run.verdict = 'Accepted' AND run.time_ns NOT NULL";

// The median, since the least would favour whichever node was judged most often.
void update_timing(Store& store, NodeId node, SettingId setting, const JudgeResult& last) {
  store.run("DELETE FROM timing WHERE node = ? AND setting = ?", {node, setting});
  if (last.verdict != Verdict::accepted || !last.time_ns || refuting_case(store, node, last.setting.profile))
    return;
  const std::string runs = fmt::format("FROM run WHERE node = ?1 AND setting = ?2 AND {}", run_ranks);
  store.run("INSERT INTO timing SELECT ?1, ?2, ?3, min(least_ns), max(most_ns), count(*), max(id) " + runs,
            {node, setting, median_time(store.integers("SELECT objective_ns " + runs, {node, setting}))});
}

CaseResult read_run_case(Row& row) {
  CaseResult test{.name = row.text(),
                  .seed = static_cast<uint64_t>(row.integer()),
                  .verdict = parse_verdict(row.text()).value(),
                  .time_ns = row.maybe_integer(),
                  .memory_kb = row.maybe_integer(),
                  .page_faults = row.maybe_integer(),
                  .over_tolerance = row.maybe_integer(),
                  .output_sha256 = row.text()};
  test.timed = test.time_ns.has_value();
  const Json samples = Json::parse(row.text()).value();
  for (const Json& sample : samples.items()) test.samples_ns.push_back(*sample.integer());
  if (const auto error = row.maybe_number())
    test.accuracy = Accuracy{.tolerance = row.number(), .max_abs_error = *error, .rms_error = NAN};
  return test;
}

}  // namespace

RunId add_run(Store& store, NodeId node, const JudgeResult& result, std::string_view message) {
  const bool cut_short = result.official && result.skipped_cases > 0;
  const SettingId setting = add_setting(store, problem_of_node(store, node), result.setting);
  const auto objective_ns = objective_time(result.cases, result.setting.objective);
  const RunId run = store.insert(
      R"sql(
    INSERT INTO run (node, setting, verdict, score, time_ns, objective_ns, least_ns, most_ns, memory_kb, official,
                     cut_short, seed, code_sha256, message)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))sql",
      {node, setting, to_string(result.verdict), result.score, result.time_ns,
       objective_ns ? objective_ns : result.time_ns, time_from_samples(result, std::ranges::min),
       time_from_samples(result, std::ranges::max), result.memory_kb, result.official && !cut_short,
       cut_short, result.seed, result.code_sha256, message});
  for (size_t i = 0; i < result.cases.size(); ++i) add_run_case(store, run, i, result.cases[i]);
  store.run(
      "UPDATE node SET run = ?1 WHERE id = ?2 AND (?3 OR NOT EXISTS "
      "(SELECT 1 FROM run WHERE run.id = node.run AND (official OR cut_short)))",
      {run, node, result.official});
  if (result.official) {
    store.run("UPDATE setting SET last_run = ? WHERE id = ?", {run, setting});
    update_timing(store, node, setting, result);
  }
  add_message(store, node, message);
  return run;
}

std::optional<JudgeResult> counting_run(Store& store, NodeId node, SettingId setting) {
  return store.first(
      "SELECT run.id, score, run.time_ns, memory_kb, seed, code_sha256 FROM timing JOIN run ON run.id = "
      "timing.run "
      "WHERE timing.node = ? AND timing.setting = ?",
      {node, setting}, [&](Row& row) {
        const RunId run = row.integer();
        return JudgeResult{
            .score = row.number(),
            .time_ns = row.maybe_integer(),
            .memory_kb = row.maybe_integer(),
            .cases = store.all(
                "SELECT name, seed, verdict, time_ns, memory_kb, page_faults, over_tolerance, output_sha256, "
                "samples_ns, max_abs_error, tolerance FROM run_case WHERE run = ? ORDER BY position",
                {run}, read_run_case),
            .official = true,
            .setting = static_cast<Setting>(load_setting(store, setting)),
            .seed = static_cast<uint64_t>(row.integer()),
            .code_sha256 = row.text()};
      });
}

std::vector<NodeId> counting_with_code(Store& store, SettingId setting, std::string_view code_sha256) {
  return store.integers(
      "SELECT run.node FROM run CROSS JOIN timing USING (node, setting) "
      "WHERE code_sha256 = ? AND setting = ? AND timing.run = run.id ORDER BY run.node DESC",
      {code_sha256, setting});
}

std::vector<NodeId> counting_with_tokens(Store& store, SettingId setting, std::string_view text) {
  return store.integers(
      "SELECT id FROM node CROSS JOIN timing ON timing.node = id WHERE token_key = ? AND setting = ? ORDER "
      "BY id DESC",
      {token_key(text), setting});
}

std::vector<Run> runs_of(Store& store, NodeId node) {
  return store.all(
      "SELECT id, verdict, time_ns, memory_kb, official, cut_short, relies_on_linux, seed, message, created, "
      "setting FROM run WHERE node = ? ORDER BY id DESC",
      {node}, [&](Row& row) {
        return Run{.id = row.integer(),
                   .verdict = parse_verdict(row.text()).value(),
                   .time_ns = row.maybe_integer(),
                   .memory_kb = row.maybe_integer(),
                   .official = row.flag(),
                   .cut_short = row.flag(),
                   .relies_on_linux = row.flag(),
                   .seed = static_cast<uint64_t>(row.integer()),
                   .message = row.text(),
                   .created = row.text(),
                   .setting = load_setting(store, row.integer())};
      });
}

std::vector<CaseTime> case_times(Store& store, NodeId node, SettingId setting) {
  return store.all(fmt::format(R"sql(
    SELECT name, group_concat(run_case.time_ns, ' '), min((SELECT min(value) FROM json_each(samples_ns))),
           max((SELECT max(value) FROM json_each(samples_ns)))
    FROM run JOIN run_case ON run_case.run = run.id
    WHERE node = ? AND setting = ? AND {} AND run_case.time_ns NOT NULL
    GROUP BY name ORDER BY min(position))sql",
                               run_ranks),
                   {node, setting}, [](Row& row) {
                     const std::string name = row.text(), listed = row.text();
                     std::vector<int64_t> times;
                     for (const auto word : words_of(listed))
                       times.push_back(parse_number<int64_t>(word).value());
                     return CaseTime{name, median_time(times), row.integer(), row.integer()};
                   });
}

std::vector<std::string> failed_cases(Store& store, RunId run) {
  return store.texts(
      "SELECT name FROM run_case WHERE run = ? AND verdict != 'Accepted' GROUP BY name ORDER BY "
      "min(position)",
      {run});
}

void set_last_run(Store& store, std::string_view problem, std::string_view kernel, RunId run) {
  store.run("UPDATE head SET run = ? WHERE problem = ? AND kernel = ?", {run, problem, kernel});
}

void forget_last_runs(Store& store, std::string_view kernel) {
  store.run("UPDATE head SET run = NULL WHERE kernel = ?", {kernel});
}

std::optional<NodeId> last_judged_node(Store& store) {
  return store.integer("SELECT node FROM run ORDER BY id DESC");
}

std::optional<NodeId> last_judged_node(Store& store, std::string_view kernel) {
  return store.integer("SELECT node FROM run WHERE id = (SELECT max(run) FROM head WHERE kernel = ?)",
                       {kernel});
}

std::vector<std::string> last_failed_cases(Store& store, std::string_view problem, std::string_view kernel) {
  const auto run = store.integer("SELECT run FROM head WHERE problem = ? AND kernel = ?", {problem, kernel});
  return run ? failed_cases(store, *run) : std::vector<std::string>();
}

}  // namespace pond::lineage
