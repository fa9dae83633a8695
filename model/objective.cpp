#include "model/objective.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/text.hpp"

namespace pond {

std::string_view to_string(Objective objective) {
  constexpr std::string_view words[] = {"max", "sum", "geomean"};
  return words[static_cast<int>(objective)];
}

std::optional<Objective> parse_objective(std::string_view text) {
  for (const auto objective : {Objective::max, Objective::sum, Objective::geomean})
    if (lower(trim(text)) == to_string(objective)) return objective;
  return std::nullopt;
}

double combine_times(std::span<const double> times, Objective objective) {
  if (objective == Objective::max) return std::ranges::max(times);
  if (objective == Objective::sum) return std::accumulate(times.begin(), times.end(), 0.0);
  double log_sum = 0;
  for (const double time : times) log_sum += std::log(time);
  return std::exp(log_sum / static_cast<double>(times.size()));
}

}  // namespace pond
