#include "history/runs.hpp"

#include <algorithm>

#include "generator/same_program.hpp"
#include "judge_sim/check/score.hpp"
#include "lineage/decisions.hpp"
#include "lineage/graph.hpp"
#include "lineage/refutations.hpp"
#include "lineage/runs.hpp"
#include "workspace/saved_cases.hpp"

namespace pond {
namespace {

bool has_case(const JudgeResult& result, const std::string& name) {
  return std::ranges::count(result.cases, name, &CaseResult::name) > 0;
}

// A case that was saved while the run went on is not in it, and still holds against the node.
void lift_passed_refutations(const Workspace& workspace, lineage::Store& store, const Problem& problem,
                             lineage::NodeId node, const JudgeResult& result) {
  const std::string& profile = result.setting.profile;
  while (const auto test = refuting_case(store, node, profile)) {
    if (!has_case(result, *test) && has_saved_case(workspace, problem, *test)) return;
    lift_refutation(store, node, *test, profile);
  }
}

void refute_by_saved_cases(lineage::Store& store, const Problem& problem, lineage::NodeId node,
                           const JudgeResult& result) {
  for (const CaseResult& test : result.cases) {
    const auto is_it = [&](const Case& one) { return one.saved && one.name == test.name; };
    if (test.verdict != Verdict::accepted && std::ranges::any_of(problem.cases, is_it))
      add_refutation(store, node, test.name, result.setting.profile);
  }
}

}  // namespace

Recorded record_run(const Workspace& workspace, const Source& source, const JudgeResult& result,
                    const std::vector<Source>& parents, std::string_view message) {
  const Problem& problem = source.problem.value();
  const bool is_accepted = result.verdict == Verdict::accepted;
  auto store = write_store(workspace);
  Recorded recorded;
  store.write([&] {
    const auto node = recorded.node = node_with_parents(workspace, store, source, parents);
    if (result.official && is_accepted) lift_passed_refutations(workspace, store, problem, node, result);
    const lineage::RunId run = add_run(store, node, result, message);
    if (result.official && !is_accepted) {
      refute_by_saved_cases(store, problem, node, result);
      void_losses_to_wrong_nodes(store, node);
    }
    set_last_run(store, problem_of_node(store, node), kernel_name(workspace, source.kernel), run);
    recorded.notices = dead_end_notices(store, node);
    if (const auto test = is_accepted ? refuting_case(store, node, result.setting.profile) : std::nullopt)
      recorded.notices.push_back("this code fails the saved case " + *test + ", so it does not rank");
  });
  return recorded;
}

Recorded record_visit(const Workspace& workspace, const Source& source, const std::vector<Source>& parents,
                      std::string_view message) {
  auto store = write_store(workspace);
  Recorded recorded;
  store.write([&] {
    recorded.node = node_with_parents(workspace, store, source, parents);
    add_message(store, recorded.node, message);
    recorded.notices = dead_end_notices(store, recorded.node);
  });
  return recorded;
}

void record_refutation(const Workspace& workspace, const Source& source, const std::string& test) {
  auto store = write_store(workspace);
  store.write([&] {
    const auto node = node_of(workspace, store, source);
    add_refutation(store, node, test, "");
    void_losses_to_wrong_nodes(store, node);
  });
}

std::vector<std::string> cases_that_failed_last(const Workspace& workspace, const Source& source,
                                                const std::vector<Source>& parents) {
  auto store = read_store(workspace);
  refuse_cycles(workspace, store, source, parents);
  return last_failed_cases(store, key_of(workspace, store, source.problem.value()).name,
                           kernel_name(workspace, source.kernel));
}

std::vector<CaseResult> known_cases(const Workspace& workspace, const Source& source,
                                    const Setting& setting) {
  auto store = read_store(workspace);
  const auto node = find_node(workspace, store, source);
  const auto id = node ? find_setting(store, problem_of_node(store, *node), setting) : std::nullopt;
  auto run = id ? counting_run(store, *node, *id) : std::nullopt;
  if (!run) return {};
  for (const lineage::CaseTime& usual : case_times(store, *node, *id))
    for (CaseResult& test : run->cases)
      if (test.name == usual.name) test.time_ns = usual.time_ns;
  return run->cases;
}

std::optional<TwinRun> twin_run(const Workspace& workspace, const Source& source, const Setting& setting,
                                const std::string& code_sha256) {
  const Problem& problem = source.problem.value();
  auto store = read_store(workspace);
  const auto id = find_setting(store, key_of(workspace, store, problem).name, setting);
  if (!id) return std::nullopt;
  const bool by_text = code_sha256.empty();
  auto twins =
      by_text ? counting_with_tokens(store, *id, source.text) : counting_with_code(store, *id, code_sha256);
  const auto own = find_node(workspace, store, source);
  std::ranges::stable_partition(twins, [&](lineage::NodeId node) { return node == own; });
  for (const auto node : twins) {
    if (by_text && !generator::is_same_program(source_of(store, node)->text, source.text)) continue;
    auto run = counting_run(store, node, *id);
    const auto was_run = [&](const Case& test) { return has_case(*run, test.name); };
    if (!run || run->seed != problem.seed || run->cases.size() != problem.cases.size() ||
        !std::ranges::all_of(problem.cases, was_run))
      continue;
    if (scores_follow_verdicts(problem)) add_scores(problem, *run);  // the store keeps only their total
    return TwinRun{node, node == own, std::move(*run)};
  }
  return std::nullopt;
}

}  // namespace pond
