// How Hydro pairs inputs with answers by their names, where a problem lists no cases.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace pond {

struct HydroPair {
  fs::path input;
  fs::path answer;                  // empty if none is needed
  double number = 0;                // that orders the cases of a subtask
  std::optional<double> subtask{};  // if the name gives one, as "2-5.in" does
};

// In the order of the files' names. What has no number in its name, or no answer, is no case.
std::vector<HydroPair> pair_as_hydro(const fs::path& folder, bool needs_answers);

}  // namespace pond
