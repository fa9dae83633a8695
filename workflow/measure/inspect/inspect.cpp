#include "workflow/measure/inspect/inspect.hpp"

#include <algorithm>
#include <utility>

#include "history/resolve.hpp"
#include "judge_sim/stats/paired.hpp"
#include "workflow/measure/compare.hpp"
#include "workflow/measure/inspect/inspector.hpp"

namespace pond {
namespace {

constexpr int default_loop_count = 6;

constexpr SamplingPlan sampling_one{4000, 5, 30, 3'000'000'000};
constexpr SamplingPlan sampling_two{10'000, 31, 200, 10'000'000'000};

Ratio ratio_of_rounds(const std::vector<double>& a_ns, const std::vector<double>& b_ns) {
  std::vector<double> ratios = b_ns;
  for (size_t round = 0; round < ratios.size(); ++round) ratios[round] /= std::max(a_ns.at(round), 1.0);
  return estimate_ratio(ratios);
}

}  // namespace

Inspection inspect_source(const Workspace& workspace, const InspectRequest& request) {
  Inspector inspector(workspace, request, {resolve_source(workspace, request.specs[0], request.source)});
  const size_t most_loops = request.loops.value_or(default_loop_count);
  if (inspector.runs()) inspector.run(sampling_one, most_loops);
  Inspection& inspection = inspector.found[0];
  inspection.loops.resize(std::min(inspection.loops.size(), most_loops));
  return std::move(inspection);
}

PairInspection inspect_pair(const Workspace& workspace, const InspectRequest& request) {
  const auto [a, b] = resolve_pair(workspace, request.specs[0], request.specs[1], request.source);
  if (a.problem && !request.lint_only) require_one_problem(a, b);
  Inspector inspector(workspace, request, {a, b});
  if (inspector.runs()) inspector.run(sampling_two, 0);
  PairInspection inspected{{std::move(inspector.found[0]), std::move(inspector.found[1])}};
  auto& sides = inspected.sides;
  constexpr size_t most_matched_loops = 200;  // one that is hot in A may be far down B's list
  for (Inspection& side : sides) side.loops.resize(std::min(side.loops.size(), most_matched_loops));
  auto pairs = match_loops(std::exchange(sides[0].loops, {}), std::exchange(sides[1].loops, {}));
  if (!sides[0].breakdown || !sides[1].breakdown || std::ranges::any_of(sides, &Inspection::run_failed))
    return inspected;

  inspected.pairs = std::move(pairs);
  inspected.ratio = ratio_of_rounds(inspector.times_ns(0), inspector.times_ns(1));
  account_for_difference(inspected, request.loops.value_or(default_loop_count));
  if (const auto llvm_mca = find_llvm_mca())
    for (LoopPair& pair : inspected.pairs)
      for (const int side : {0, 1})
        if (pair.sides[side] && !pair.sides[side]->model)
          add_model(*pair.sides[side], *llvm_mca, sides[side].cpu.model);
  return inspected;
}

}  // namespace pond
