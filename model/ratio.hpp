// How the times of two sources compare. B is the one that a result is said of, and A is the baseline.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pond {

enum class Change { inconclusive, faster, slower };

std::string_view to_string(Change change);

// B's time over A's.
struct Ratio {
  double median = 1;
  std::optional<double> low{};  // the 99% interval; there is none with fewer than nine pairs
  std::optional<double> high{};
  size_t pairs = 0;

  Change change() const;       // inconclusive unless the interval excludes 1
  bool is_negligible() const;  // the interval shows that any difference is under 0.5%
};

struct CaseRatio {
  std::string name;
  Ratio ratio;
  double a_ns = 0;  // the median times
  double b_ns = 0;
  bool deciding = false;  // it was timed to the end, because the objective may depend on it
};

}  // namespace pond
