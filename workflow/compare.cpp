#include "workflow/compare.hpp"

#include "lineage/experiments.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "workflow/jobs/runner.hpp"
#include "workflow/record.hpp"
#include "workflow/setting.hpp"

namespace pond {
namespace {

constexpr int64_t default_compare_budget_ns = 30'000'000'000;

// What to say when the budget gave too few rounds for an interval.
std::optional<std::string> budget_advice(const Compared& compared) {
  const Ratio ratio = compared.conclusion.overall.value_or(Ratio());
  if (compared.failed() || compared.interrupted || ratio.low) return std::nullopt;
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
  return objective.value_or(problem_of(source).objective.value_or(source.profile.objective));
}

ComparedSources compare_sources(const Workspace& workspace, const Source& a, const Source& b,
                                const Measuring& measuring) {
  require_one_problem(a, b);
  check_store(workspace);
  Job job = job_for(workspace, Task::compare, a);
  job.add(b);
  job.compare_plan = {measuring.objective_for(a), measuring.as_linked,
                      measuring.budget_ns.value_or(default_compare_budget_ns)};
  const JobResult done = runner_on(workspace, measuring.venue, job.compare_plan.budget_ns)->run_one(job);

  const Uninterrupted shield;
  ComparedSources result{.labels = {a.label, b.label},
                         .machine = done.machine,
                         .objective = job.compare_plan.objective,
                         .as_linked = measuring.as_linked,
                         .compared = done.compared};
  Compared& compared = result.compared;
  compared.warnings.insert(compared.warnings.begin(), done.warnings.begin(), done.warnings.end());
  if (const auto advice = budget_advice(compared)) compared.warnings.push_back(*advice);
  for (const auto& warning : compared.warnings) log::warning("{}", warning);

  auto store = write_store(workspace);
  const Setting setting = setting_of(workspace, store, b, done.machine, done.compiler);
  store.write([&] {
    result.nodes = {node_of(workspace, store, a), node_of(workspace, store, b)};
    lineage::add_comparison(
        store, {result.nodes[0], result.nodes[1], setting, result.objective, result.as_linked,
                compared.conclusion.overall, compared.conclusion.cases, compared.identical_output});
  });
  return result;
}

ComparedSources compare_sources(const Workspace& workspace, const CompareRequest& request) {
  auto [a, b] = resolve_pair(workspace, request.specs[0], request.specs[1], request.source);
  require_one_problem(a, b);  // before the conditions, whose case may be known to only one of them
  for (Source* source : {&a, &b}) request.conditions.apply(*source, request.measuring.venue);
  return compare_sources(workspace, a, b, request.measuring);
}

}  // namespace pond
