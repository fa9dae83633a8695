// Runs a program once, in the way that its run model and its problem need.
#pragma once

#include "judge_sim/run/execution.hpp"

namespace pond {

// A run that this machine spoils is repeated. If that does not help it is a ToolError, which names the cause.
Execution execute(const Program& program, Fixture& fixture, RunPlan plan);

}  // namespace pond
