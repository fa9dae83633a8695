#pragma once

#include <cstdint>
#include <string>

#include "model/objective.hpp"

namespace pond {

// All that can change a verdict or a time, besides the source. Times are pooled, ranked and trusted only
// within one setting.
struct Setting {
  std::string tests;  // a digest of the tests, limits, driver and checker
  std::string machine;
  std::string profile;
  std::string compiler;
  std::string language;
  std::string flags;  // that the profile gives the compiler
  Objective objective = Objective::max;
  std::string run_model;
  std::string cpu;               // the instructions that the judge's CPU allows; empty: this machine's
  int64_t derived_limit_ns = 0;  // a time limit that was measured here, since the problem states none

  bool operator==(const Setting&) const = default;

  // Whether the two build and run a source alike.
  bool has_profile_of(const Setting& other) const;
};

// "Ryzen 5 (desk), profile duck, g++ 9.3.0, C++17"
std::string to_string(const Setting& setting);

}  // namespace pond
