// Conclusions from paired timings.
//
// Each round times A and B back to back, so drift cancels in their ratio. The estimate is the median of the
// ratios, with the interval of confidence.hpp.
//
// Layouts are drawn anew for each pair, so what they do to a time is part of that noise. But a median ignores
// a minority: it would not see that A is twice as slow in one layout of four, and B in none. So when layout
// is shown to move either source, the unit is a block of rounds, in which each source has taken every layout
// once, and the ratio is that of the geometric means over the layouts. Those are only a few of all that
// there are, and more pairs do not make up for that, so the interval is then widened by a share of the
// effect.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/stats/confidence.hpp"
#include "judge_sim/stats/draws.hpp"
#include "model/objective.hpp"
#include "model/ratio.hpp"

namespace pond {

// One case's times, round by round.
struct PairedTimes {
  std::string name;
  std::vector<double> a{};
  std::vector<double> b{};
  bool deciding = true;  // if not, it has fewer rounds than the others

  const std::vector<double>& of(int side) const { return side == 0 ? a : b; }
};

// How much layout alone moves one source.
struct LayoutEffect {
  double spread = 0;   // its time in its worst layout over that in its best, less one
  bool shown = false;  // beyond noise, by Friedman's test at 1%
};

struct Conclusion {
  std::optional<Ratio> overall;  // of the objective
  std::vector<double> rounds;    // the same ratio in each round
  std::vector<CaseRatio> cases;
  std::optional<Ratio> others;  // over the cases that have no interval of their own, each as one pair
  std::array<std::optional<LayoutEffect>, 2> layout_effects;
  std::vector<std::string> missing;  // cases left out, because one side has no time for them
  std::vector<std::string> invalid;  // cases with a time that is not positive; then there is no overall ratio

  // The side whose runs were stopped once they had lost by far. Its times are those known from before, and
  // only the end of an interval that is nearer to 1 was measured.
  std::optional<int> stopped_side;

  // B is shown to be faster on some cases and slower on others.
  bool cases_disagree() const;
};

Conclusion conclude(const std::vector<PairedTimes>& cases, Objective objective = Objective::geomean,
                    const Draws& draws = {});

}  // namespace pond
