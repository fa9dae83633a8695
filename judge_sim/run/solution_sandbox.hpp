#pragma once

#include "judge_sim/run/execution.hpp"
#include "judge_sim/run/sandbox.hpp"

namespace pond {

// The confinement and the limits of a run.
Sandbox sandbox_for(const Program& program, const RunPlan& plan, const Fixture::Wiring& wiring);

}  // namespace pond
