// Where a source spends its time and whether its inline assembly is sound; of two, where they differ and why.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "inspect/loop_pairs.hpp"
#include "model/ratio.hpp"
#include "workflow/measure/inspect/inspection.hpp"

namespace pond {

Inspection inspect_source(const Workspace& workspace, const InspectRequest& request);

// A part of both runs: a pair of loops, another part of the breakdown, or what is left.
struct TimePart {
  std::string name;            // empty for loops
  std::optional<size_t> pair;  // an index into PairInspection::pairs
  std::array<double, 2> ns{};
  bool differs = false;  // by more than the noise of sampling and timing

  double difference_ns() const { return ns[1] - ns[0]; }
};

struct PairInspection {
  std::array<Inspection, 2> sides;  // their loops are in `pairs`
  std::optional<Ratio> ratio{};     // unset unless both ran and passed; then so is the rest
  std::vector<LoopPair> pairs{};
  std::vector<TimePart> parts{};  // they add up to each side's time; the largest difference is first
};

PairInspection inspect_pair(const Workspace& workspace, const InspectRequest& request);

// Cuts the pairs down to the `most` that take or differ the most, and sets the parts. It needs the ratio and
// both breakdowns.
void account_for_difference(PairInspection& inspected, size_t most);

}  // namespace pond
