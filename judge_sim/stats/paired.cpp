#include "judge_sim/stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "support/median.hpp"

namespace pond {
namespace {

// Where layout moved a sort by 30%, dead code moved its mean over the layouts by up to 3%.
constexpr double share_of_spread_left = 1. / 8;

size_t pairs_in(const PairedTimes& times) { return std::min(times.a.size(), times.b.size()); }

std::vector<double> ratios_of(const PairedTimes& times) {
  std::vector<double> ratios(pairs_in(times));
  for (size_t i = 0; i < ratios.size(); ++i) ratios[i] = times.b[i] / times.a[i];
  return ratios;
}

// Times are compared only within a block, so drift cancels here too.
std::optional<LayoutEffect> layout_effect(const PairedTimes& times, int side, const Draws& draws) {
  const size_t blocks = pairs_in(times) / layout_count;
  if (!draws.varies_layout() || blocks == 0) return std::nullopt;
  std::array<std::vector<double>, layout_count> relative_times;
  std::array<double, layout_count> rank_excess{};  // each layout's sum of ranks, less what chance would give
  for (size_t first = 0; first < blocks * layout_count; first += layout_count) {
    const auto block = std::span(times.of(side)).subspan(first, layout_count);
    const double usual = median({block.begin(), block.end()});
    for (size_t i = 0; i < layout_count; ++i) {
      const size_t layout = draws.layout(side, first + i);
      relative_times[layout].push_back(block[i] / usual);
      for (const double other : block)
        if (other != block[i]) rank_excess[layout] += other < block[i] ? 0.5 : -0.5;
    }
  }
  std::array<double, layout_count> medians{};
  std::ranges::transform(relative_times, medians.begin(), median);
  double friedman = 0;
  for (const double excess : rank_excess)
    friedman += 12 * excess * excess / static_cast<double>(blocks * layout_count * (layout_count + 1));
  static_assert(layout_count == 4);
  constexpr double chi_squared_at_1_percent = 11.345;  // with three degrees of freedom
  return LayoutEffect{std::ranges::max(medians) / std::ranges::min(medians) - 1,
                      friedman > chi_squared_at_1_percent};
}

// The larger of the two sides' spreads, of those that are shown.
double shown_spread(const PairedTimes& times, const Draws& draws) {
  double spread = 0;
  for (const int side : {0, 1})
    if (const auto effect = layout_effect(times, side, draws); effect && effect->shown)
      spread = std::max(spread, effect->spread);
  return spread;
}

std::vector<double> ratios_of_blocks(std::span<const double> ratios) {
  std::vector<double> blocks(ratios.size() / layout_count);
  for (size_t i = 0; i < blocks.size(); ++i)
    blocks[i] = combine_times(ratios.subspan(i * layout_count, layout_count), Objective::geomean);
  return blocks;
}

Ratio ratio_of(const PairedTimes& times, const Draws& draws) {
  const std::vector<double> ratios = ratios_of(times);
  const double spread = shown_spread(times, draws);
  const bool by_blocks = spread > 0 && ratios.size() >= fewest_pairs_for_interval * layout_count;
  Ratio ratio = estimate_ratio(by_blocks ? ratios_of_blocks(ratios) : ratios);
  ratio.pairs = ratios.size();
  if (ratio.low && ratio.high) {
    const double margin = std::pow(1 + spread, share_of_spread_left);
    *ratio.low /= margin;
    *ratio.high *= margin;
  }
  return ratio;
}

// One side's objective in each round.
std::vector<double> objective_times(const std::vector<const PairedTimes*>& cases, int side,
                                    Objective objective, size_t rounds) {
  if (objective == Objective::max) {
    // As a judge's ranking does, this follows one case. The largest of each round would follow the noise.
    const auto usual_time = [&](const PairedTimes* times) { return median(times->of(side)); };
    const std::vector<double>& slowest = std::ranges::max(cases, {}, usual_time)->of(side);
    return {slowest.begin(), slowest.begin() + static_cast<ptrdiff_t>(rounds)};
  }
  std::vector<double> totals(rounds), in_round(cases.size());
  for (size_t round = 0; round < rounds; ++round) {
    for (size_t test = 0; test < cases.size(); ++test) in_round[test] = cases[test]->of(side)[round];
    totals[round] = combine_times(in_round, objective);
  }
  return totals;
}

// The light cases of a sum have only rough times, so the interval covers the sum with them and without.
void add_light_cases(Conclusion& conclusion, PairedTimes sums, const Draws& draws) {
  for (const CaseRatio& test : conclusion.cases) {
    if (test.deciding) continue;
    for (double& sum : sums.a) sum += test.a_ns;
    for (double& sum : sums.b) sum += test.b_ns;
  }
  const Ratio whole = ratio_of(sums, draws);
  Ratio& ratio = *conclusion.overall;
  ratio.median = whole.median;
  ratio.low = ratio.high && whole.high ? std::min(ratio.low, whole.low) : std::nullopt;
  ratio.high = ratio.low ? std::max(ratio.high, whole.high) : std::nullopt;
}

}  // namespace

bool Conclusion::cases_disagree() const {
  std::set<Change> changes{others.value_or(Ratio()).change()};
  for (const CaseRatio& test : cases) changes.insert(test.ratio.change());
  return changes.contains(Change::faster) && changes.contains(Change::slower);
}

Conclusion conclude(const std::vector<PairedTimes>& cases, Objective objective, const Draws& draws) {
  Conclusion conclusion;
  std::vector<const PairedTimes*> deciding;
  std::vector<double> others;
  for (const PairedTimes& times : cases) {
    const auto impossible = [](double time) { return !(time > 0); };
    if (std::ranges::any_of(times.a, impossible) || std::ranges::any_of(times.b, impossible)) {
      conclusion.invalid.push_back(times.name);
    } else if (pairs_in(times) == 0) {
      conclusion.missing.push_back(times.name);
    } else {
      const Ratio ratio = ratio_of(times, draws);
      conclusion.cases.push_back({times.name, ratio, median(times.a), median(times.b), times.deciding});
      if (times.deciding) deciding.push_back(&times);
      if (!ratio.low) others.push_back(ratio.median);
    }
  }
  if (others.size() >= fewest_pairs_for_interval) conclusion.others = estimate_ratio(others);
  if (!conclusion.invalid.empty() || deciding.empty()) return conclusion;

  size_t rounds = SIZE_MAX;
  for (const PairedTimes* times : deciding) rounds = std::min(rounds, pairs_in(*times));
  const PairedTimes whole{.a = objective_times(deciding, 0, objective, rounds),
                          .b = objective_times(deciding, 1, objective, rounds)};
  conclusion.rounds = ratios_of(whole);
  conclusion.overall = ratio_of(whole, draws);
  conclusion.layout_effects = {layout_effect(whole, 0, draws), layout_effect(whole, 1, draws)};
  if (objective == Objective::sum) add_light_cases(conclusion, whole, draws);
  return conclusion;
}

}  // namespace pond
