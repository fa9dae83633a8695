// The cases that can decide a comparison.
//
// For `geomean` they are all. For `sum` they are all but the lightest, which make up 1% of it. For `max` they
// are the slowest case of each source, and a single one if that is nearly the slowest of both. A case that
// looks slower than those is a suspect: it is timed until it no longer looks so, or has as many pairs as they
// have and joins them.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "judge_sim/stats/paired.hpp"

namespace pond {

using CaseIndices = std::vector<size_t>;

class DecidingCases {
 public:
  DecidingCases(Objective objective, std::vector<std::array<double, 2>> rough_ns);

  const CaseIndices& indices() const { return deciding_; }

  // Takes in the times so far, of which the deciding cases have `rounds`. Returns a suspect that needs
  // another pair, if there is one.
  std::optional<size_t> review(const std::vector<PairedTimes>& times, size_t rounds);

  // From now on, any case is a suspect that could undo half of the gap between the sources, however narrow
  // that is.
  void become_strict() { is_strict_ = true; }

 private:
  void take_usual_times(const std::vector<PairedTimes>& times);
  size_t slowest_of(const CaseIndices& tests, int side) const;
  double tolerance() const;
  void keep_the_slowest();
  void keep_the_heavy();

  Objective objective_;
  std::vector<std::array<double, 2>> rough_ns_;
  std::vector<std::array<double, 2>> usual_ns_;
  CaseIndices all_;
  CaseIndices deciding_;
  bool is_strict_ = false;
};

}  // namespace pond
