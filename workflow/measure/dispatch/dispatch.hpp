// Tuning a function problem case by case, and writing one source that picks a winner by the call's shape.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tune/dispatch/tree.hpp"
#include "workflow/measure/dispatch/request.hpp"
#include "workflow/measure/dispatch/shapes.hpp"

namespace pond {

struct DispatchChoice {
  std::string test;
  Shape shape;
  std::string variant;
  Knobs knobs;                 // that a sweep has set
  double over_default = 1;     // the variant's rough time over the default's
  std::string fastest;         // by the rough times, as VARIANT:KNOBS
  std::optional<Ratio> ratio;  // the dispatcher's time over that one's, on fresh runs
};

struct Dispatched {
  std::vector<std::string> measures;
  std::vector<DispatchChoice> choices;
  std::string rule;  // the tree, as C++ that returns the variants' names
  std::string file;
  JudgeResult judged;
  lineage::NodeId node = 0;
  std::vector<UntunedShape> untuned;
  std::string saved_as;

  bool passed() const;
};

Dispatched dispatch(const Workspace& workspace, const DispatchRequest& request);

}  // namespace pond
