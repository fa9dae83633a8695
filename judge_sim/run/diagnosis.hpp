// From the facts of a run to a verdict and its explanation. The output is checked elsewhere.
#pragma once

#include <optional>
#include <string>

#include "judge_sim/run/execution.hpp"

namespace pond {

struct Failure {
  Verdict verdict;
  std::string message;
  std::string test{};  // the case, if the message is to name one
  SourceLine place{};  // of a crash, where it is known

  std::string describe() const { return std::string(to_string(verdict)) + " on " + message; }
};

// Unset if the program ran to its proper end within the limits, or an interactor refused it first.
std::optional<Failure> diagnose(const Execution& run, const Program& program, const Fixture& fixture,
                                const RunPlan& plan);

// Says which system call the sandbox refused, if any.
std::optional<std::string> describe_refusal(const Execution& run, const Program& program);

}  // namespace pond
