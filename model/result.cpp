#include "model/result.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pond {

std::optional<int64_t> objective_time(
    const std::vector<CaseResult>& cases, Objective objective,
    const std::function<std::optional<int64_t>(const CaseResult&)>& time_of) {
  std::map<std::string_view, std::vector<int64_t>> seeds_of_case;
  for (const CaseResult& test : cases)
    if (const auto time = time_of(test); time && test.timed) seeds_of_case[test.name].push_back(*time);
  if (seeds_of_case.empty()) return std::nullopt;
  std::vector<double> times;
  times.reserve(seeds_of_case.size());
  for (const auto& [name, seeds] : seeds_of_case) times.push_back(static_cast<double>(median_time(seeds)));
  return std::llround(combine_times(times, objective));
}

int64_t median_time(std::vector<int64_t> times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace pond
