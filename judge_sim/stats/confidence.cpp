#include "judge_sim/stats/confidence.hpp"

#include <algorithm>
#include <cmath>

#include "support/median.hpp"

namespace pond {
namespace {

constexpr double winning_wealth = 200;  // one over the risk on each side

struct Gambler {
  double stake;    // the share of their wealth that is bet on each toss
  double capital;  // at the start; together they have 1
};

// The bold find a clear difference after a few pairs, and the careful a faint one after many.
constexpr Gambler gamblers[] = {{1, 0.32},    {0.8, 0.15},  {0.6, 0.15}, {0.4, 0.14},
                                {0.25, 0.12}, {0.12, 0.08}, {0.05, 0.04}};

double wealth_after(size_t wins, size_t losses) {
  double wealth = 0;
  for (const auto& [stake, capital] : gamblers) {
    const double log_lost = losses == 0 ? 0 : static_cast<double>(losses) * std::log1p(-stake);
    wealth += capital * std::exp(static_cast<double>(wins) * std::log1p(stake) + log_lost);
  }
  return wealth;
}

// The fewest losses among the tosses that keep the gamblers from winning.
size_t outer_rank(size_t tosses) {
  size_t losses = tosses / 2;
  while (losses > 0 && wealth_after(tosses - (losses - 1), losses - 1) < winning_wealth) --losses;
  return losses;
}

}  // namespace

Ratio estimate_ratio(std::vector<double> ratios) {
  std::ranges::sort(ratios);
  Ratio ratio{.median = median(ratios), .pairs = ratios.size()};
  if (const size_t rank = outer_rank(ratios.size())) {
    ratio.low = ratios[rank - 1];
    ratio.high = ratios[ratios.size() - rank];
  }
  return ratio;
}

}  // namespace pond
