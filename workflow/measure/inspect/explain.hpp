// From one source's runs to its breakdown, lines, loops, counts and advice.
#pragma once

#include <optional>

#include "inspect/floor.hpp"
#include "workflow/measure/inspect/inspection.hpp"

namespace pond {

struct SampledSource {
  const Workspace& workspace;
  const InspectRequest& request;
  const Source& source;
  const CaseRun& case_run;
  Fixture& fixture;
  const Measurements& measured;
  std::optional<Floor> floor;
  size_t modelled_loops;
};

// `inspection` has its run. What a missing tool would have given is named among the skipped.
void explain(const SampledSource& sampled, Inspection& inspection);

}  // namespace pond
