#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "judge_sim/run/machine.hpp"
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {

// The extensions that both the judge's CPU and this one have, and that the judge's flags leave off, as
// compilers name them. There are none for a source that asks which are on, since it could then take another
// path.
inline std::vector<std::string> unused_extensions(const Original& original) {
  const Profile& profile = original.source.profile;
  const auto sets_cpu = [](const std::string& flag) { return flag.starts_with("-march="); };
  if (!profile.cpu.features || std::ranges::any_of(profile.flags, sets_cpu) ||
      original.habits.says(
          {"__AVX*", "__SSE3*", "__SSSE3*", "__SSE4*", "__BMI*", "__FMA*", "__POPCNT*", "*FP_FAST_FMA*"}))
    return {};
  std::vector<std::string> extensions;
  for (const std::string feature : {"avx", "avx2", "fma", "bmi1", "bmi2"})
    if (std::ranges::count(*profile.cpu.features, feature) > 0 && missing_features({feature}).empty())
      extensions.push_back(feature == "bmi1" ? "bmi" : feature);
  if (!extensions.empty()) extensions.emplace_back("popcnt");  // which is older than all of those
  return extensions;
}

}  // namespace pond::boosting
