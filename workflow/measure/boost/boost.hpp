// Makes a source faster without changing what it does: races the steps, checks the winner against the
// original, lets it meet the best, and writes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflow/measure/boost/race.hpp"
#include "workflow/measure/try.hpp"

namespace pond {

struct BoostRequest {
  std::string spec;
  SourceOptions source;
  Conditions conditions;
  Measuring measuring;  // its budget is for the whole command
  std::string output;   // empty: NAME.boosted.cpp in the current folder
  std::vector<std::string> skipped;
};

struct Boosted {
  Judged original;  // no step is tried unless it is Accepted
  std::vector<boosting::StepResult> steps;
  std::optional<Tried> tried;  // of the result, against the original
  fs::path file;               // empty if nothing helped
  std::optional<int64_t> stress_runs;
  int64_t spent_ns = 0;
};

constexpr int64_t default_boost_budget_ns = 120'000'000'000;

Boosted boost_source(const Workspace& workspace, Runner& runner, const BoostRequest& request,
                     const std::vector<boosting::Step>& steps = boosting::all_steps());

}  // namespace pond
