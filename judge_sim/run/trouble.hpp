// What this machine can do to a run that the judge's would not. None of it is the solution's verdict.
#pragma once

#include <optional>
#include <string>

#include "judge_sim/run/execution.hpp"

namespace pond {

struct Trouble {
  std::string cause;  // with its cure
  bool may_pass;      // another attempt may be spared it
};

std::optional<Trouble> find_trouble(const Execution& run, const Program& program, const RunPlan& plan);

// Other work on a core also takes its caches, so that even the CPU time of such a run is too long. It proves
// nothing until it is past the benefit of the doubt.
inline bool is_disturbed(int64_t lost_ns, int64_t own_ns) { return lost_ns > own_ns / 4; }
inline int64_t with_benefit_of_doubt(int64_t limit_ns) { return limit_ns + limit_ns / 2; }

// Far more tasks want to run than there are cores. That slows a run which keeps its core too, since cores
// share caches, and two may be threads of one.
bool is_machine_crowded();
bool is_crowded(std::string_view load, long cores);  // by the text of /proc/loadavg

}  // namespace pond
