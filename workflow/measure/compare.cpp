#include "workflow/measure/compare.hpp"

#include "history/runs.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "workflow/measure/prepare.hpp"
#include "workspace/build.hpp"
#include "workspace/snapshot.hpp"

namespace pond {
namespace {

constexpr int64_t default_compare_budget_ns = 30'000'000'000;

// What to say when the budget gave too few rounds for an interval.
std::optional<std::string> budget_advice(const Compared& compared) {
  const Ratio ratio = compared.conclusion.overall.value_or(Ratio());
  if (compared.failed() || compared.interrupted || ratio.low || compared.round_ns == 0) return std::nullopt;
  // The first round in each layout takes twice as long, since it surveys the program.
  constexpr int64_t rounds = fewest_pairs_for_interval + 2 * layout_count;
  constexpr int64_t second = 1'000'000'000;
  return fmt::format(
      "the budget is too small to show a difference: one round takes about {}, and an interval needs {} "
      "rounds; try --budget {}s",
      format_time(compared.round_ns), fewest_pairs_for_interval,
      (compared.start_ns + rounds * compared.round_ns) / second + 1);
}

}  // namespace

void require_one_problem(const Source& a, const Source& b) {
  const Problem& first = problem_of(a);
  const Problem& second = problem_of(b);
  if (first.folder == second.folder) return;
  const auto name = [&](const Problem& problem) {
    return first.id == second.id ? display_path(problem.folder) : problem.id;
  };
  throw InputError("{} is for the problem {}, and {} is for {}; to run both on one problem, name it with -p",
                   a.label, name(first), b.label, name(second));
}

Objective Measuring::objective_for(const Source& source) const {
  return objective.value_or(objective_of(problem_of(source), source.profile));
}

std::unique_ptr<Runner> Measuring::runner_in(const Workspace& workspace, int64_t default_budget_ns) const {
  return runner_on(workspace, runner_choice, budget_ns.value_or(default_budget_ns));
}

ComparePlan Measuring::plan_for(const Source& source) const {
  return {objective_for(source), as_linked, budget_ns.value_or(default_compare_budget_ns)};
}

ComparedSources time_sources(const Workspace& workspace, Runner& runner, const Source& a, const Source& b,
                             const ComparePlan& plan, const KnownCases& known) {
  Job job = job_for(workspace, Task::compare, a);
  job.add(b);
  job.setting = b.setting;
  if (a.language != b.language) job.setting.language = a.language + " and " + b.language;
  job.compare_plan = plan;
  job.known = known;
  const JobResult done = runner.run_one(job);

  ComparedSources result{.labels = {a.label, b.label},
                         .setting = done.setting,
                         .objective = plan.objective,
                         .as_linked = plan.as_linked,
                         .compared = done.compared};
  Compared& compared = result.compared;
  const bool wants_interval = !plan.rounds && plan.rounds_past_budget >= fewest_pairs_for_interval;
  if (const auto advice = wants_interval ? budget_advice(compared) : std::nullopt)
    compared.warnings.push_back(*advice);
  // Judging has given the machine's warnings just before a decision.
  if (!plan.decides)
    compared.warnings.insert(compared.warnings.begin(), done.warnings.begin(), done.warnings.end());
  for (const auto& warning : compared.warnings) log::warning("{}", warning);
  return result;
}

lineage::Comparison file_sources(const Workspace& workspace, const Source& a, const Source& b, bool official,
                                 ComparedSources& result) {
  const Compared& compared = result.compared;
  for (const int side : {0, 1}) {
    const Source& source = side == 0 ? a : b;
    result.nodes[side] = node_of(workspace, source);
    const auto& failure = compared.failures[side];
    if (!official || !failure || failure->test.empty()) continue;
    record_run(workspace, source,
               {.verdict = failure->verdict,
                .cases = {{.name = failure->test,
                           .seed = source.problem->seed,
                           .verdict = failure->verdict,
                           .message = failure->message}},
                .skipped_cases = 1,
                .official = true,
                .setting = result.setting,
                .seed = source.problem->seed});
  }
  return {result.nodes[0],           result.nodes[1],          result.setting,
          result.objective,          result.as_linked,         compared.conclusion.overall,
          compared.conclusion.cases, compared.identical_output};
}

ComparedSources compare_sources(const Workspace& workspace, Runner& runner, const CompareRequest& request) {
  auto [a, b] = resolve_pair(workspace, request.specs[0], request.specs[1], request.source);
  require_one_problem(a, b);  // before the conditions, whose case may be known to only one of them
  check_store(workspace);
  const RunnerChoice& where = request.measuring.runner_choice;
  if (where.is_here()) require_cpu_features(a);
  prepare(workspace, b, request.conditions, where);
  a.problem = b.problem;
  ComparePlan plan = request.measuring.plan_for(b);
  plan.checks_output = !request.unchecked;
  ComparedSources result = time_sources(workspace, runner, a, b, plan);

  const Uninterrupted shield;
  const bool official = request.conditions.are_the_judges() && !request.unchecked && b.added_flags.empty() &&
                        a.language == b.language;
  const lineage::Comparison comparison = file_sources(workspace, a, b, official, result);
  auto store = write_store(workspace);
  if (!request.unchecked) add_comparison(store, comparison);
  return result;
}

ComparedSources compare_sources(const Workspace& workspace, const CompareRequest& request) {
  return compare_sources(workspace, *request.measuring.runner_in(workspace, default_compare_budget_ns),
                         request);
}

}  // namespace pond
