// Splits the difference between two times among the parts of the programs.
#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include "workflow/measure/inspect.hpp"

namespace pond {
namespace {

constexpr std::string_view unsampled_part = "what no sample saw: the start and system calls";

// Samples fall on a part as in a binomial draw. The whole times are as uncertain as their ratio.
bool is_beyond_noise(const TimePart& part, const std::array<SampledTime, 2>& times, const Ratio& ratio) {
  constexpr double deviations = 3, least_share = 0.005, assumed_without_interval = 0.1;
  double variance = 0;
  for (const int side : {0, 1}) {
    const auto [whole_ns, sample_ns] = times[side];
    variance += std::max(part.ns[side], sample_ns) * sample_ns *
                std::max(1 - part.ns[side] / std::max(whole_ns, 1.0), 0.0);
  }
  const double timing_error =
      ratio.low ? (*ratio.high - *ratio.low) / 2 / ratio.median : assumed_without_interval;
  // What is left of the whole has all of the whole's error.
  const double timed_ns = part.name == unsampled_part ? std::min(times[0].whole_ns, times[1].whole_ns)
                                                      : std::ranges::min(part.ns);
  const double noise = deviations * std::sqrt(variance) + timing_error * timed_ns;
  return std::abs(part.difference_ns()) >
         std::max(noise, least_share * std::max(times[0].whole_ns, times[1].whole_ns));
}

// A loop is listed for what it takes, and more so for what it changes.
double interest_of(const LoopPair& pair) {
  constexpr double weight_of_change = 4;
  return pair.time_ns(pair.slower()) + weight_of_change * std::abs(pair.time_ns(1) - pair.time_ns(0));
}

}  // namespace

void account_for_difference(PairInspection& inspected, const std::array<SampledTime, 2>& times, size_t most) {
  auto& pairs = inspected.pairs;
  std::ranges::stable_sort(pairs, std::greater(), interest_of);
  pairs.resize(std::min(pairs.size(), most));
  auto& parts = inspected.parts;
  for (size_t i = 0; i < pairs.size(); ++i)
    parts.push_back({"", i, {pairs[i].time_ns(0), pairs[i].time_ns(1)}});

  std::map<std::string, std::array<double, 2>> others;
  for (const int side : {0, 1}) {
    const auto [whole_ns, sample_ns] = times[side];
    int64_t left = inspected.sides[side].samples;
    others[std::string(unsampled_part)][side] = whole_ns - left * sample_ns;
    for (const LoopPair& pair : pairs) left -= pair.sides[side] ? pair.sides[side]->samples : 0;
    for (const auto& [library, samples] : inspected.sides[side].in_libraries) {
      others[library][side] = samples * sample_ns;
      left -= samples;
    }
    others["other code"][side] = left * sample_ns;
  }
  for (const auto& [name, ns] : others)
    if (std::ranges::max(ns) >= 1) parts.push_back({name, std::nullopt, ns});
  for (TimePart& part : parts) part.differs = is_beyond_noise(part, times, inspected.ratio.value());
  std::ranges::stable_sort(parts, std::greater(),
                           [](const TimePart& part) { return std::abs(part.difference_ns()); });
}

}  // namespace pond
