// What really changed between two sources: in their statements, their knobs and their machine code.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "generator/diff/diff.hpp"
#include "history/resolve.hpp"

namespace pond {

struct DiffRequest {
  std::array<std::string, 2> specs;  // before and after
  SourceOptions source{};
  bool no_compile = false;
};

struct KnobChange {
  std::string name;
  std::string from;
  std::string to;
};

struct Differences {
  SourceDiff diff;
  std::vector<KnobChange> knobs{};
  std::optional<bool> same_machine_code{};  // unset without a problem, or if one does not compile

  bool any() const { return !diff.hunks.empty() || !same_machine_code.value_or(true); }
};

Differences diff_two_sources(const Workspace& workspace, const DiffRequest& request);

}  // namespace pond
