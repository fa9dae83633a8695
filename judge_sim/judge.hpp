// Source -> verdict and measurements.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/build/build.hpp"
#include "model/code.hpp"
#include "model/result.hpp"

namespace pond {

struct JudgePlan {
  int64_t seeds = 1;  // counting up from the problem's
  // Timed runs of each case. Unset: five, or as many as start within ten seconds.
  std::optional<int64_t> runs{};
  bool fail_fast = false;  // stop at the first case that fails
  std::vector<std::string>
      first_cases{};  // run these before the others; the result keeps the problem's order
  bool accepts_partial =
      false;                  // where the problem's rules do. Otherwise all short of full marks is a failure
  bool stops_groups = false;  // skip the cases of a group that, by its rules, no longer count
};

// Told of each case as it ends. `judging` is what describe_judging gives.
using CaseListener = std::function<void(const JudgeResult& judging, const CaseResult& ended)>;

// A result that says only how and where `code` is judged, with what falls short of the real judge as
// warnings.
JudgeResult describe_judging(const Builder& builder, const Code& code);

// Runs the problem's cases. The caller decides whether the result is official. `while_compiling` runs on
// another core, and ends before any case starts.
JudgeResult judge(const Builder& builder, const Code& code, const Problem& problem, const JudgePlan& plan,
                  const CaseListener& on_case = {}, const std::function<void()>& while_compiling = {});

Verdict total_verdict(const std::vector<CaseResult>& cases, TotalVerdict rule);

// How close a solution is to failing, over all the inputs that were tried.
struct Margin {
  int64_t inputs = 0;
  int64_t failed = 0;
  double worst_share = 0;     // the largest error over its tolerance
  double failure_chance = 0;  // modelled: that a run of all cases on new inputs fails
};

std::optional<Margin> margin_of(const JudgeResult& result);

}  // namespace pond
