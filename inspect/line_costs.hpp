// What each line of the user's costs, with all that it inlines and the libraries that it calls.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/charges.hpp"
#include "inspect/counts.hpp"

namespace pond {

struct LineCost {
  SourceLine line;
  std::string source;
  double time_ns = 0;
  double kernel_ns = 0;  // a part of the time
  double page_faults = 0;
  std::optional<Events> events{};
};

// The lines that were sampled, the slowest first.
std::vector<LineCost> costs_by_line(const std::vector<Charge>& charges, const std::optional<Counts>& counts,
                                    const CodeMap& code);

}  // namespace pond
