#include "judge_sim/stats/deciding_cases.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pond {
namespace {

constexpr double light_share_of_sum = 0.01;
constexpr size_t rounds_that_settle_a_sum = 8;

// Cases whose times are this close count as tied. The wider the gap between the sources, the less a tie
// matters.
constexpr double least_tolerance = 0.03, most_tolerance = 0.10;

// Disturbances only add time, so of two times this takes the lower.
double lower_median(std::vector<double> times) {
  const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

}  // namespace

DecidingCases::DecidingCases(Objective objective, std::vector<std::array<double, 2>> rough_ns)
    : objective_(objective), rough_ns_(std::move(rough_ns)), usual_ns_(rough_ns_), all_(rough_ns_.size()) {
  std::iota(all_.begin(), all_.end(), 0);
  deciding_ = all_;
  if (objective == Objective::max) keep_the_slowest();
  if (objective == Objective::sum) keep_the_heavy();
}

// If the machine has become slower since the rough times were taken, a case that has no others is scaled up
// with it.
void DecidingCases::take_usual_times(const std::vector<PairedTimes>& times) {
  for (const int side : {0, 1}) {
    for (const size_t test : all_)
      if (!times[test].a.empty()) usual_ns_[test][side] = lower_median(times[test].of(side));
    const size_t leader = slowest_of(deciding_, side);
    const double drift = std::max(usual_ns_[leader][side] / rough_ns_[leader][side], 1.0);
    for (const size_t test : all_)
      if (times[test].a.empty()) usual_ns_[test][side] = rough_ns_[test][side] * drift;
  }
}

size_t DecidingCases::slowest_of(const CaseIndices& tests, int side) const {
  return std::ranges::max(tests, {}, [&](size_t test) { return usual_ns_[test][side]; });
}

double DecidingCases::tolerance() const {
  const double gap =
      std::abs(std::log(usual_ns_[slowest_of(deciding_, 1)][1] / usual_ns_[slowest_of(deciding_, 0)][0]));
  return std::clamp(gap / 2, is_strict_ ? 0 : least_tolerance, most_tolerance);
}

void DecidingCases::keep_the_slowest() {
  const std::array slowest{slowest_of(deciding_, 0), slowest_of(deciding_, 1)};
  for (const int side : {1, 0}) {
    const int other = 1 - side;
    if (usual_ns_[slowest[side]][other] * (1 + tolerance()) >= usual_ns_[slowest[other]][other]) {
      deciding_ = {slowest[side]};
      return;
    }
  }
  deciding_ = {std::ranges::min(slowest), std::ranges::max(slowest)};
}

void DecidingCases::keep_the_heavy() {
  std::vector<double> shares(all_.size());  // each case's, of the source to which it matters more
  for (const int side : {0, 1}) {
    double total = 0;
    for (const size_t test : all_) total += usual_ns_[test][side];
    for (const size_t test : all_) shares[test] = std::max(shares[test], usual_ns_[test][side] / total);
  }
  deciding_ = all_;
  std::ranges::sort(deciding_, std::greater(), [&](size_t test) { return shares[test]; });
  for (double light = shares[deciding_.back()]; light <= light_share_of_sum;
       light += shares[deciding_.back()])
    deciding_.pop_back();
  std::ranges::sort(deciding_);
}

std::optional<size_t> DecidingCases::review(const std::vector<PairedTimes>& times, size_t rounds) {
  if (objective_ == Objective::geomean ||
      (objective_ == Objective::sum && rounds >= rounds_that_settle_a_sum))
    return std::nullopt;
  take_usual_times(times);
  if (objective_ == Objective::sum) {
    keep_the_heavy();
    return std::nullopt;
  }
  for (const int side : {0, 1}) {
    const size_t suspect = slowest_of(all_, side);
    if (usual_ns_[suspect][side] <= usual_ns_[slowest_of(deciding_, side)][side] * (1 + tolerance()))
      continue;
    if (times[suspect].a.size() < rounds) return suspect;
    deciding_.push_back(suspect);
  }
  keep_the_slowest();
  return std::nullopt;
}

}  // namespace pond
