// Splits the difference between two times among the parts of the programs.
#include <algorithm>
#include <cmath>
#include <map>

#include "workflow/measure/inspect/inspect.hpp"

namespace pond {
namespace {

// Samples fall on a part as in a binomial draw. The whole times are as uncertain as their ratio.
bool is_beyond_noise(const TimePart& part, const PairInspection& inspected) {
  constexpr double deviations = 3, least_share = 0.005, assumed_without_interval = 0.1;
  double variance = 0, longer_ns = 0;
  for (const int side : {0, 1}) {
    const double whole_ns = inspected.sides[side].breakdown->time_ns,
                 sample_ns = inspected.sides[side].sample_ns;
    variance += std::max(part.ns[side], sample_ns) * sample_ns *
                std::max(1 - part.ns[side] / std::max(whole_ns, 1.0), 0.0);
    longer_ns = std::max(longer_ns, whole_ns);
  }
  const Ratio& ratio = inspected.ratio.value();
  const double timing_error =
      ratio.low ? (*ratio.high - *ratio.low) / 2 / ratio.median : assumed_without_interval;
  const double noise = deviations * std::sqrt(variance) + timing_error * std::ranges::min(part.ns);
  return std::abs(part.difference_ns()) > std::max(noise, least_share * longer_ns);
}

// A loop is listed for what it takes, and more so for what it changes.
double interest_of(const LoopPair& pair) {
  constexpr double weight_of_change = 4;
  return pair.time_ns(pair.slower()) + weight_of_change * std::abs(pair.time_ns(1) - pair.time_ns(0));
}

}  // namespace

void account_for_difference(PairInspection& inspected, size_t most) {
  auto& pairs = inspected.pairs;
  std::ranges::stable_sort(pairs, std::greater(), interest_of);
  pairs.resize(std::min(pairs.size(), most));
  auto& parts = inspected.parts;
  for (size_t i = 0; i < pairs.size(); ++i)
    parts.push_back({"", i, {pairs[i].time_ns(0), pairs[i].time_ns(1)}});

  std::map<std::string, std::array<double, 2>> others;
  for (const int side : {0, 1}) {
    for (const Breakdown::Part& part : inspected.sides[side].breakdown->parts)
      others[part.phase == Phase::own_code ? "other code" : part.title()][side] += part.time_ns;
    for (const LoopPair& pair : pairs) others["other code"][side] -= pair.time_ns(side);
  }
  for (const auto& [name, ns] : others)
    if (std::ranges::max(ns) >= 1) parts.push_back({name, std::nullopt, ns});
  for (TimePart& part : parts) part.differs = is_beyond_noise(part, inspected);
  std::ranges::stable_sort(parts, std::greater(),
                           [](const TimePart& part) { return std::abs(part.difference_ns()); });
}

}  // namespace pond
