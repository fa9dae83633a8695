// What a source is run on and held to, where that is not simply what its problem says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workspace/source.hpp"

namespace pond {

struct Conditions {
  std::vector<std::string> cases;   // names or globs; none stands for all that the judge runs
  std::vector<std::string> params;  // K=V, for the driver
  std::optional<int64_t> seed;
  std::optional<int64_t> time_limit;
  std::optional<int64_t> memory_limit;
  std::optional<int64_t> output_limit;
  std::optional<double> tolerance;
  std::string checker;

  // Gives the source's problem the limits, tolerance, checker, parameters and seed that were asked for, and
  // only the cases to run. Throws if there is no problem, no case, or no way to run the source on this CPU.
  // If it is to run elsewhere, its job asks that machine about the CPU.
  void apply(Source& source, bool runs_here = true) const;

  // True if they leave the problem as the judge has it. Any seed will do.
  bool are_the_judges() const;
  // True if they leave its limits and its check alone, whatever the inputs.
  bool keep_the_rules() const;
};

// The cases that the patterns name, in the problem's order; with no pattern, all that the judge runs. A
// pattern that names none, a problem without cases, or a test past the limit on its size is an InputError.
std::vector<Case> choose_cases(const Problem& problem, std::vector<std::string> patterns = {});

// "K=V" as a pair. It is an InputError unless the problem has a driver that may read K.
std::pair<std::string, std::string> parse_param(const Problem& problem, std::string_view text);

}  // namespace pond
