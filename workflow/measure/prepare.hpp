// Readies a source for a run that is to be recorded.
#pragma once

#include "runner/choice.hpp"
#include "workspace/conditions.hpp"

namespace pond {

// Applies the conditions, takes the snapshot, and derives the time limit if the problem states none. After
// this, making a job of the source reads and runs nothing.
void prepare(const Workspace& workspace, Source& source, const Conditions& conditions,
             const RunnerChoice& where = {});

}  // namespace pond
