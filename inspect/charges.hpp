// From samples to time: each becomes a charge to a phase, a function and a line, and together they make up
// the judged time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/code_map.hpp"
#include "inspect/machine_costs.hpp"
#include "inspect/sampler.hpp"
#include "model/breakdown.hpp"

namespace pond {

inline bool runs_outside_kernel(Phase phase) { return phase == Phase::own_code || phase == Phase::library; }

struct Charge {
  Phase phase = Phase::own_code;
  double time_ns = 0;                        // of one run
  std::string function{};                    // the solution's own, or the library's that it called
  std::optional<SourceLine> line{};          // the user's
  const Instruction* instruction = nullptr;  // of own code; it points into the CodeMap
  double page_faults = 0;                    // of one run
  int64_t bytes = 0;                         // that a read or a write moved
};

std::vector<Charge> charge_time(const Measurements& measured, const CodeMap& code, const MachineCosts& costs);

// Without a case's name or a floor.
Breakdown breakdown_of(const Measurements& measured, const std::vector<Charge>& charges);

}  // namespace pond
