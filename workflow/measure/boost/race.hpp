// Tries each step on top of those that were kept, on a few slow cases.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/runner.hpp"
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {

struct StepResult {
  std::string name;
  std::string by_hand;
  bool kept = false;
  std::optional<Ratio> ratio{};  // of the time with it over the time without; unset if it was not timed
  std::string reason{};
};

// The source after a step that was kept.
struct Candidate {
  size_t step = 0;
  Source source;
};

struct Raced {
  std::vector<StepResult> steps;
  std::vector<Candidate> candidates;  // each is faster than the one before
};

// The slowest cases that the budget allows, dealt in turn to the race and to training, so that no profile is
// judged on what made it. A function is trained on the race's cases with another seed.
struct CaseSplit {
  std::vector<Case> racing;
  std::vector<Case> training;
};

CaseSplit split_cases(const Problem& problem, const std::vector<CaseResult>& judged, int64_t budget_ns);

struct RacePlan {
  std::vector<Step> steps;
  std::vector<std::string> skipped;  // by the user
  std::vector<Case> cases;
  std::vector<CaseResult> judged;  // the original's
  Objective objective = Objective::max;
  int64_t budget_ns = 0;  // the first step that applies is tried even without any
};

Raced race_steps(const Original& original, Runner& runner, const RacePlan& plan);

}  // namespace pond::boosting
