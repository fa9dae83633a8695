// Sweeping a source's knobs, and recording the sweep.
#pragma once

#include <optional>
#include <string>

#include "lineage/experiments.hpp"
#include "tune/tuner.hpp"
#include "workflow/measure/compare.hpp"

namespace pond {

struct TuneRequest {
  std::string spec;
  SourceOptions source;  // each of its defines that lists several values is swept
  Conditions conditions;
  Measuring measuring;
  std::string save_as;
};

struct Tuned {
  std::string label;
  Sweep sweep;
  Objective objective = Objective::max;
  std::string machine;
  lineage::SweepId id = 0;
  SweepResult result;
  std::optional<lineage::NodeId> best_node;
  std::string saved_as;
};

Tuned tune_source(const Workspace& workspace, Runner& runner, const TuneRequest& request);
Tuned tune_source(const Workspace& workspace, const TuneRequest& request);

}  // namespace pond
