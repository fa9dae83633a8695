#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace pond {

// How the times of a problem's cases make the one figure that is to be lowered.
enum class Objective { max, sum, geomean };

std::string_view to_string(Objective objective);

// "max", "sum" or "geomean", in any letter case.
std::optional<Objective> parse_objective(std::string_view text);

// The one figure, from the times of at least one case.
double combine_times(std::span<const double> times, Objective objective);

}  // namespace pond
