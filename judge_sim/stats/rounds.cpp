#include "judge_sim/stats/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace pond {
namespace {

constexpr double far_gap = 3;
constexpr double clear_gap = 1.05;              // worth going past the budget for
constexpr double worth_stopping_ns = 20e6;      // a run is stopped no more promptly than this
constexpr int64_t budget_parts_per_others = 5;  // cases that decide nothing may take one part

double rough_ratio_of(const std::vector<CheckedCase>& cases, Objective objective) {
  std::array<std::vector<double>, 2> times;
  for (const CheckedCase& test : cases)
    for (const int side : {0, 1}) times[side].push_back(test.rough_ns[side]);
  return combine_times(times[1], objective) / combine_times(times[0], objective);
}

std::vector<std::array<double, 2>> rough_times_of(const std::vector<CheckedCase>& cases) {
  std::vector<std::array<double, 2>> times(cases.size());
  std::ranges::transform(cases, times.begin(), &CheckedCase::rough_ns);
  return times;
}

double gap_of(double ratio) { return std::max(ratio, 1 / ratio); }

void add_pair(PairedTimes& times, const PairTimer::Pair& pair) {
  times.a.push_back(pair[0]);
  times.b.push_back(pair[1]);
}

// `estimate` takes the slow side's rough times on trust, and `bound` only what was measured.
void widen_to_bound(Ratio& estimate, const Ratio& bound) {
  if (!estimate.low || !bound.low) return;
  estimate.low = std::min(estimate.low, bound.low);
  estimate.high = std::max(estimate.high, bound.high);
}

}  // namespace

std::optional<int> far_slower_side(const std::vector<CheckedCase>& cases, Objective objective) {
  const double ratio = rough_ratio_of(cases, objective);
  return gap_of(ratio) > far_gap ? std::optional(ratio > 1 ? 1 : 0) : std::nullopt;
}

Rounds::Rounds(std::vector<CheckedCase> cases, const ComparePlan& plan, const Draws& draws,
               std::optional<int> slow_side)
    : cases_(std::move(cases)),
      plan_(plan),
      draws_(draws),
      slow_side_(slow_side),
      rough_ratio_(rough_ratio_of(cases_, plan.objective)),
      times_(cases_.size()),
      bounds_(cases_.size()),
      deciding_(plan.objective, rough_times_of(cases_)) {
  for (size_t test = 0; test < cases_.size(); ++test)
    if (const auto cutoff = cutoff_ns(test))
      cases_[test].pair_ns -= std::llround(cases_[test].rough_ns[*slow_side_] - *cutoff);
}

// Each case of the slow side is stopped at the same share of its time, so by any objective the side has lost
// by far.
std::optional<double> Rounds::cutoff_ns(size_t test) const {
  if (!slow_side_) return std::nullopt;
  const auto& rough = cases_[test].rough_ns;
  const double slow = rough[*slow_side_];
  const double cutoff =
      PairTimer::lost_by_far * std::max(slow / gap_of(rough_ratio_), rough[1 - *slow_side_]);
  return slow > 1.5 * (cutoff + worth_stopping_ns) ? std::optional(cutoff) : std::nullopt;
}

// Of bringing each of the cases up to this many rounds.
int64_t Rounds::cost_ns(const CaseIndices& tests, size_t rounds) const {
  int64_t total = 0;
  for (const size_t test : tests)
    total += cases_[test].pair_ns * static_cast<int64_t>(rounds - std::min(rounds, times_[test].a.size()));
  return total;
}

int64_t Rounds::round_ns() const {
  int64_t total = 0;
  for (const size_t test : deciding_.indices()) total += cases_[test].pair_ns;
  return total;
}

int64_t Rounds::left_ns(const PairTimer& timer) const {
  if (plan_.decides && rounds_ < plan_.rounds_past_budget) {
    const auto so_far = conclude_from(times_).overall;
    if (gap_of(so_far ? so_far->median : rough_ratio_) >= clear_gap) return INT64_MAX;
  }
  return plan_.budget_ns - timer.spent_ns();
}

// How many rounds there will be after the next pass over the cases. With more cases than can stay open, a
// pass times several pairs on each.
size_t Rounds::next_target(const PairTimer& timer) const {
  const CaseIndices& tests = deciding_.indices();
  constexpr size_t pairs_in_a_pass = 3;
  const size_t step = tests.size() <= most_open_cases ? 1 : pairs_in_a_pass;
  size_t target = std::min((rounds_ / step + 1) * step, plan_.rounds.value_or(SIZE_MAX));
  const int64_t left = left_ns(timer);
  while (target > rounds_ && cost_ns(tests, target) > left) --target;
  return target;
}

bool Rounds::time_next_pair(size_t test, PairTimer& timer) {
  const size_t round = times_[test].a.size();
  const int64_t started = timer.spent_ns();
  const auto cutoff = cutoff_ns(test);
  auto pair = cutoff ? timer.time_uneven_pair(test, round, *slow_side_, *cutoff) : std::nullopt;
  if (pair) {
    stopped_side_ = slow_side_;
    add_pair(bounds_[test], *pair);
    (*pair)[*slow_side_] = std::max((*pair)[*slow_side_], cases_[test].rough_ns[*slow_side_]);
  } else {
    if (cutoff) slow_side_.reset();  // it is not as slow as it seemed
    pair = timer.time_pair(test, round);
    if (!pair) return false;
    add_pair(bounds_[test], *pair);
  }
  add_pair(times_[test], *pair);
  cases_[test].pair_ns = (cases_[test].pair_ns + timer.spent_ns() - started) / 2;
  return true;
}

bool Rounds::time_until(const CaseIndices& tests, size_t rounds, PairTimer& timer) {
  for (const size_t test : tests)
    while (times_[test].a.size() < rounds)
      if ((timer.spent_ns() >= plan_.budget_ns && left_ns(timer) <= 0) || !time_next_pair(test, timer))
        return false;
  return true;
}

bool Rounds::review_cases(PairTimer& timer) {
  while (const auto suspect = deciding_.review(times_, rounds_))
    if (!time_until({*suspect}, times_[*suspect].a.size() + 1, timer)) return false;
  return true;
}

// No source is called the faster before each case that could undo its lead has been looked at.
bool Rounds::is_known(PairTimer& timer) {
  constexpr size_t looks_per_doubling = 32;  // a look at thousands of rounds costs as much as a pair
  if ((plan_.rounds && !plan_.stops_when_known) || rounds_ < fewest_pairs_for_interval ||
      rounds_ % (rounds_ / (2 * looks_per_doubling) + 1) != 0)
    return false;
  const Ratio ratio = conclusion().overall.value_or(Ratio());
  const Change change = ratio.change();
  if (change == Change::inconclusive) return ratio.is_negligible();
  deciding_.become_strict();
  return review_cases(timer) && conclusion().overall.value_or(Ratio()).change() == change;
}

// If it is cheap, every case gets an interval of its own.
void Rounds::time_the_others(PairTimer& timer) {
  CaseIndices others;
  for (size_t test = 0; test < cases_.size(); ++test)
    if (std::ranges::count(deciding_.indices(), test) == 0) others.push_back(test);
  const int64_t allowed =
      std::min(plan_.budget_ns / budget_parts_per_others, plan_.budget_ns - timer.spent_ns());
  if (!plan_.rounds && !plan_.decides && cost_ns(others, pairs_that_bear_an_outlier) <= allowed)
    time_until(others, pairs_that_bear_an_outlier, timer);
}

void Rounds::run(PairTimer& timer) {
  for (bool known = false; !known;) {
    const size_t target = next_target(timer);
    if (target == rounds_ || !time_until(deciding_.indices(), target, timer)) return;
    rounds_ = target;
    if (!review_cases(timer)) return;
    known = is_known(timer);
    if (known || rounds_ == 2 * fewest_pairs_for_interval) time_the_others(timer);
  }
}

Conclusion Rounds::conclude_from(std::vector<PairedTimes> cases) const {
  for (size_t test = 0; test < cases.size(); ++test) {
    PairedTimes& times = cases[test];
    times.name = cases_[test].name;
    times.deciding = !times.a.empty() && rounds_ > 0 && std::ranges::count(deciding_.indices(), test) > 0;
    if (times.a.empty()) add_pair(times, cases_[test].rough_ns);
  }
  return conclude(cases, plan_.objective, draws_);
}

Conclusion Rounds::conclusion() const {
  Conclusion conclusion = conclude_from(times_);
  if (!stopped_side_ || !conclusion.overall) return conclusion;
  const Conclusion bound = conclude_from(bounds_);
  widen_to_bound(*conclusion.overall, *bound.overall);
  for (size_t test = 0; test < conclusion.cases.size(); ++test)
    widen_to_bound(conclusion.cases[test].ratio, bound.cases[test].ratio);
  conclusion.stopped_side = stopped_side_;
  return conclusion;
}

}  // namespace pond
