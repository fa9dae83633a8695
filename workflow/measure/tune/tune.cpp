#include "workflow/measure/tune/tune.hpp"

#include <algorithm>

#include "history/nodes.hpp"
#include "lineage/queries.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/measure/prepare.hpp"
#include "workflow/measure/tune/job_measurer.hpp"
#include "workflow/measure/tune/save_variant.hpp"

namespace pond {
namespace {

constexpr int64_t default_sweep_budget_ns = 540'000'000'000;

// Moves each -D K=1,2,4 out of `defines`.
Sweep take_swept_knobs(std::vector<std::string>& defines) {
  Sweep sweep;
  std::erase_if(defines, [&](const std::string& define) {
    const auto [knob, list] = parse_assignment(define);
    const auto values = split_values(list);
    if (values.size() == 1) return false;
    for (const auto value : values)
      if (!trim(value).empty()) sweep[knob].emplace_back(trim(value));
    return true;
  });
  return sweep;
}

// The variant's own sweep, less the knobs that the user has set.
Sweep listed_sweep(const Source& source, const std::vector<std::string>& defines) {
  if (source.variant.empty()) return {};
  const Variant& variant = source.problem->find_variant(source.variant);
  Sweep sweep = variant.sweep;
  for (const auto& [knob, value] : source.knobs)
    if (!variant.knobs.contains(knob) || variant.knobs.at(knob) != value) sweep.erase(knob);
  for (const auto& define : defines) sweep.erase(parse_assignment(define).first);
  return sweep;
}

void drop_repeats(std::vector<std::string>& values) {
  std::vector<std::string> distinct;
  for (const auto& value : values)
    if (std::ranges::count(distinct, value) == 0) distinct.push_back(value);
  values = distinct;
}

SweepPlan plan_sweep(const Source& start, Sweep sweep, int64_t budget_ns) {
  if (sweep.empty())
    throw InputError(
        "the sweep is empty, so there is no winner; give values as -D K=1,2,4 or under `sweep` in "
        "problem.toml");
  Knobs defaults;
  for (auto& [knob, values] : sweep) {
    drop_repeats(values);
    if (values.empty())
      throw InputError("the sweep is empty, so there is no winner: '{}' has no values", knob);
    for (const auto& value : values) with_knobs(start, {{knob, value}});  // a bad one is found now
    defaults[knob] = knob_values(start).at(knob);
  }
  return {std::move(sweep), defaults, budget_ns};
}

// The knobs that won the kernel's last sweeps, in any setting: they are only where the search starts.
std::vector<Knobs> earlier_winners(lineage::Store& store, lineage::NodeId start) {
  constexpr size_t sweeps_to_read = 50, most_winners = 4;
  const lineage::Node ours = load_node(store, start);
  std::vector<Knobs> winners;
  for (const auto& sweep : sweeps_of(store, ours.problem, sweeps_to_read)) {
    if (!sweep.winner || winners.size() == most_winners) continue;
    const lineage::Node winner = load_node(store, *sweep.winner);
    if (winner.kernel == ours.kernel && std::ranges::count(winners, winner.knobs) == 0)
      winners.push_back(winner.knobs);
  }
  return winners;
}

// All that would make an old row untrue.
std::string sweep_key(const Source& start, const Sweep& sweep, const Setting& setting,
                      const ComparePlan& plan, bool on_slurm) {
  std::vector<std::string> fields{
      start.text,
      setting.tests,
      setting.machine,
      setting.profile,
      setting.compiler,
      setting.language,
      setting.flags,
      setting.run_model,
      setting.cpu,
      fmt::format("{} {} {} {}", start.problem->seed, to_string(plan.objective), plan.as_linked, on_slurm)};
  for (const Case& test : start.problem->cases)
    fields.push_back(test.name);  // the digest leaves out saved ones
  for (const auto& [knob, values] : sweep) fields.push_back(knob + "=" + fingerprint(values));
  return fingerprint(fields);
}

class StoredNotebook : public Notebook {
 public:
  StoredNotebook(lineage::Store& store, lineage::SweepId sweep) : store_(store), sweep_(sweep) {}

  std::vector<SweepVariant> earlier_rows() override { return lineage::variants_of(store_, sweep_); }
  void save(const SweepVariant& row) override { lineage::save_variant(store_, sweep_, row); }

 private:
  lineage::Store& store_;
  lineage::SweepId sweep_;
};

// Stores the baseline, the leader and their comparison. Returns the node of the better one.
lineage::NodeId record_winner(const Workspace& workspace, lineage::Store& store, const Source& start,
                              const SweepResult& result, const Setting& setting, const ComparePlan& plan) {
  const lineage::NodeId baseline = node_of(workspace, with_knobs(start, result.baseline));
  if (!result.leader) return baseline;
  const lineage::NodeId leader = node_of(workspace, with_knobs(start, *result.leader), baseline);
  const Measurement& found = result.confirmation;
  lineage::add_comparison(store, {baseline, leader, setting, plan.objective, plan.as_linked, found.ratio,
                                  found.cases, found.identical_output});
  return result.best == result.leader ? leader : baseline;
}

}  // namespace

Tuned tune_source(const Workspace& workspace, Runner& runner, const TuneRequest& request) {
  const RunnerChoice& runner_choice = request.measuring.runner_choice;
  SourceOptions options = request.source;
  Sweep sweep = take_swept_knobs(options.defines);
  Source start = resolve_source(workspace, request.spec, options);
  prepare(workspace, start, request.conditions, runner_choice);
  if (sweep.empty()) sweep = listed_sweep(start, options.defines);
  SweepPlan plan =
      plan_sweep(start, std::move(sweep), request.measuring.budget_ns.value_or(default_sweep_budget_ns));
  if (!request.save_as.empty()) check_saveable(workspace, start, request.save_as);

  const ComparePlan comparing{request.measuring.objective_for(start), request.measuring.as_linked};
  JobMeasurer measurer(workspace, runner, start, comparing);
  const lineage::NodeId start_node = node_of(workspace, start);
  auto store = write_store(workspace);
  Setting setting = measurer.setting();
  Tuned tuned{start.label, plan.sweep, comparing.objective};
  tuned.id =
      lineage::open_sweep(store, sweep_key(start, plan.sweep, setting, comparing, runner_choice.on_slurm),
                          start_node, setting, comparing.objective);
  plan.earlier_winners = earlier_winners(store, start_node);
  StoredNotebook notebook(store, tuned.id);
  tuned.result = run_sweep(plan, measurer, notebook);

  const Uninterrupted shield;
  if (tuned.result.round_ns > plan.budget_ns)
    log::warning("the budget is too small to show a winner: one round of one variant takes about {}",
                 format_time(tuned.result.round_ns));
  // On Slurm it is only now that the machine is known.
  setting = measurer.setting();
  tuned.machine = setting.machine;
  lineage::move_sweep(store, tuned.id, setting);
  if (!tuned.result.is_finished()) return tuned;
  if (tuned.result.best)
    tuned.best_node = record_winner(workspace, store, start, tuned.result, setting, comparing);
  lineage::finish_sweep(store, tuned.id, tuned.best_node);
  if (tuned.result.best && !request.save_as.empty()) {
    save_variant(with_knobs(start, *tuned.result.best), request.save_as);
    tuned.saved_as = start.problem->id + "/" + request.save_as;
  }
  return tuned;
}

Tuned tune_source(const Workspace& workspace, const TuneRequest& request) {
  return tune_source(workspace, *request.measuring.runner_in(workspace, default_sweep_budget_ns), request);
}

}  // namespace pond
