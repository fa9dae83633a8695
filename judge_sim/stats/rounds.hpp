// When a comparison times what, and when it stops.
//
// A round times one pair on each case that can decide the objective, as deciding_cases.hpp finds them. The
// interval may be looked at after every round, so the comparison ends as soon as that excludes 1, or shows
// that any difference is negligible.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/stats/deciding_cases.hpp"
#include "judge_sim/stats/paired.hpp"

namespace pond {

// The inputs of this many cases fit in memory. Changing to another one takes time.
constexpr size_t most_open_cases = 4;

struct ComparePlan {
  Objective objective = Objective::max;
  bool as_linked = false;
  int64_t budget_ns = INT64_MAX;
  std::optional<size_t> rounds{};  // exactly this many; unset: until the answer is known or the budget spent
  bool stops_when_known = false;   // even before those rounds
  bool decides = false;            // only the answer is wanted, and a clear one even if the budget is spent
  bool checks_output = true;
  bool stops_slow_runs = true;  // of a side that is far slower; its times are then estimates
  size_t rounds_past_budget = pairs_that_bear_an_outlier;  // at most, for such a clear answer
};

// What is known of a case before it is timed.
struct CheckedCase {
  std::string name;
  std::array<double, 2> rough_ns{};  // A's and B's
  int64_t pair_ns = 0;               // the wall time that timing one pair is likely to take
};

// The side that, by the rough times, is several times slower than the other.
std::optional<int> far_slower_side(const std::vector<CheckedCase>& cases, Objective objective);

// Two programs, or a simulation of them.
class PairTimer {
 public:
  using Pair = std::array<double, 2>;  // A's time and B's

  static constexpr double lost_by_far = 2;

  virtual ~PairTimer() = default;

  // Nothing if either has failed.
  virtual std::optional<Pair> time_pair(size_t test, size_t round) = 0;

  // Stops the slow side once it has taken `least_ns`, and `lost_by_far` times as long as the other; that is
  // then its time. Nothing if it ends before that.
  virtual std::optional<Pair> time_uneven_pair(size_t test, size_t round, int slow_side, double least_ns) = 0;

  virtual int64_t spent_ns() const = 0;  // of the budget
};

class Rounds {
 public:
  // The runs of `slow_side` are stopped early.
  Rounds(std::vector<CheckedCase> cases, const ComparePlan& plan, const Draws& draws,
         std::optional<int> slow_side = {});

  // If the timer throws, the rounds that were whole by then still count.
  void run(PairTimer& timer);

  // A case that was never timed appears with its rough times, as one pair.
  Conclusion conclusion() const;

  int64_t round_ns() const;  // what one more round would cost

 private:
  std::optional<double> cutoff_ns(size_t test) const;
  int64_t cost_ns(const CaseIndices& tests, size_t rounds) const;
  int64_t left_ns(const PairTimer& timer) const;
  size_t next_target(const PairTimer& timer) const;
  bool time_next_pair(size_t test, PairTimer& timer);
  bool time_until(const CaseIndices& tests, size_t rounds, PairTimer& timer);
  bool review_cases(PairTimer& timer);
  Conclusion conclude_from(std::vector<PairedTimes> cases) const;
  bool is_known(PairTimer& timer);
  void time_the_others(PairTimer& timer);

  std::vector<CheckedCase> cases_;
  ComparePlan plan_;
  Draws draws_;
  std::optional<int> slow_side_;
  double rough_ratio_;               // of the objective
  std::vector<PairedTimes> times_;   // with its rough time for a run that was stopped
  std::vector<PairedTimes> bounds_;  // with the time at which it was stopped
  std::optional<int> stopped_side_;
  DecidingCases deciding_;
  size_t rounds_ = 0;
};

}  // namespace pond
