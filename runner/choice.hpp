#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runner/runner.hpp"

namespace pond {

// Where the user wants a measurement taken. By default it is this machine.
struct RunnerChoice {
  std::string host;  // as ssh knows it
  bool on_slurm = false;
  std::optional<int64_t> deadline_ns;  // for Slurm to give a result

  bool is_here() const { return host.empty() && !on_slurm; }
};

// Slurm's usual deadline follows from `budget_ns`. On Slurm, `on_case` is never called.
std::unique_ptr<Runner> runner_on(const Workspace& workspace, const RunnerChoice& choice,
                                  std::optional<int64_t> budget_ns = {}, const CaseListener& on_case = {});

}  // namespace pond
