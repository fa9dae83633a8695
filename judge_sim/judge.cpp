#include "judge_sim/judge.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "judge_sim/check/score.hpp"
#include "judge_sim/check/test_data.hpp"
#include "judge_sim/parallel.hpp"
#include "judge_sim/run/case_run.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "judge_sim/stats/statistics.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int default_runs = 5;
constexpr int64_t default_run_budget_ns = 10'000'000'000;

// The judges of ordinary processes run each case once, and their problems have dozens.
bool runs_each_case_once(const Program& program, const Problem& problem) {
  constexpr int many_cases = 10;
  return program.is_process() &&
         std::ranges::count(problem.cases, Case::Role::timed, &Case::role) >= many_cases;
}

void time_repeatedly(CaseRun& case_run, std::string_view label, std::optional<int64_t> runs) {
  const Stopwatch watch;
  for (int64_t run = 1; run <= runs.value_or(default_runs); ++run) {
    log::progress(fmt::format("{}: run {} of {}", label, run, runs.value_or(default_runs)));
    if (!case_run.time() || (!runs && watch.elapsed_ns() > default_run_budget_ns)) break;
  }
}

CaseResult judge_case(const Builder& builder, const Program& program, const Problem& problem,
                      const Case& test, uint64_t seed, const JudgePlan& plan, JudgeResult& result) {
  const std::string label = plan.seeds > 1 ? fmt::format("{}, seed {}", test.name, seed) : test.name;
  log::progress(label + ": making the inputs");
  const auto fixture = make_fixture(builder, problem, test, seed);
  CaseRun case_run(program, *fixture, problem.limits_of(test));
  const bool timed = test.role != Case::Role::untimed && !program.sanitized;
  if (timed) {
    time_repeatedly(case_run, label, plan.runs || !runs_each_case_once(program, problem) ? plan.runs : 1);
  } else {
    case_run.check();
  }
  for (const auto& warning : case_run.warnings())
    if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
  CaseResult found = case_run.result();
  found.name = test.name;
  found.seed = test.seed.value_or(seed);
  found.timed = timed;
  return found;
}

// Slot s stands for case s % cases under seed s / cases.
std::vector<size_t> slots_in_running_order(const Problem& problem, const JudgePlan& plan) {
  std::vector<size_t> slots(plan.seeds * problem.cases.size());
  std::iota(slots.begin(), slots.end(), 0);
  std::ranges::stable_partition(slots, [&](size_t slot) {
    return std::ranges::count(plan.first_cases, problem.cases[slot % problem.cases.size()].name) > 0;
  });
  return slots;
}

void add_totals(JudgeResult& result, TotalVerdict rule) {
  result.verdict = total_verdict(result.cases, rule);
  for (const CaseResult& test : result.cases)
    if (test.timed) result.memory_kb = std::max(result.memory_kb, test.memory_kb);
  result.time_ns = objective_time(result.cases, Objective::max);
}

}  // namespace

Verdict total_verdict(const std::vector<CaseResult>& cases, TotalVerdict rule) {
  // Library Checker's order: a wrong answer in the right form is the mildest failure, and the others tie.
  const auto severity = [&](const CaseResult& test) {
    if (test.verdict == Verdict::accepted) return 0;
    const bool is_mild = test.verdict == Verdict::wrong_answer && !test.is_malformed;
    return rule == TotalVerdict::worst_failure && !is_mild ? 2 : 1;
  };
  return cases.empty() ? Verdict::accepted : std::ranges::max_element(cases, {}, severity)->verdict;
}

JudgeResult describe_judging(const Builder& builder, const Code& code) {
  if (!has_seccomp())
    throw ToolError("this kernel has no seccomp, so no solution can be run safely; see `pond doctor`");
  JudgeResult result{.setting = {.machine = machine_name(),
                                 .profile = builder.profile().name,
                                 .compiler = builder.toolchain().name(),
                                 .language = code.language}};
  if (builder.toolchain().stands_in())
    result.warnings.push_back(fmt::format(
        "the system's {} stands in for the judge's compiler, {}, which is not installed; see `pond doctor`",
        result.setting.compiler, fs::path(builder.profile().compiler).begin()->string()));
  if (!has_landlock())
    result.warnings.emplace_back("this kernel has no Landlock, so the compiler can read any of your files");
  return result;
}

JudgeResult judge(const Builder& builder, const Code& code, const Problem& problem, const JudgePlan& plan,
                  const CaseListener& on_case, const std::function<void()>& while_compiling) {
  JudgeResult result = describe_judging(builder, code);
  result.seed = problem.seed;
  log::progress("compiling");
  Build build;
  in_parallel(while_compiling ? 2 : 1, [&](size_t task) {
    if (task == 0)
      build = builder.build(code, problem);
    else
      while_compiling();
  });
  result.compiler_output = build.messages;
  if (!build.program) {
    result.verdict = Verdict::compile_error;
    return result;
  }
  result.code_sha256 = build.program->image.sha256;
  make_tests(problem);

  const auto slots = slots_in_running_order(problem, plan);
  std::map<size_t, CaseResult> by_slot;
  std::set<std::string> stopped_groups;
  for (const size_t slot : slots) {
    const Case& test = problem.cases[slot % problem.cases.size()];
    if (stopped_groups.contains(test.group)) continue;
    const uint64_t seed = problem.seed + slot / problem.cases.size();
    const CaseResult& found = by_slot[slot] = despite_cache_loss(
        [&] { return judge_case(builder, *build.program, problem, test, seed, plan, result); });
    if (on_case) on_case(result, found);
    if (found.verdict == Verdict::accepted) continue;
    if (plan.fail_fast) break;
    if (plan.stops_groups && failure_stops_group(problem, test)) stopped_groups.insert(test.group);
  }
  for (auto& [slot, found] : by_slot) result.cases.push_back(std::move(found));
  result.skipped_cases = static_cast<int64_t>(slots.size() - by_slot.size());
  add_totals(result, builder.profile().total_verdict);
  add_scores(problem, result, plan.accepts_partial);
  return result;
}

std::optional<Margin> margin_of(const JudgeResult& result) {
  Margin margin;
  std::map<std::string, std::vector<Accuracy>> by_case;
  for (const CaseResult& test : result.cases) {
    ++margin.inputs;
    margin.failed += test.verdict != Verdict::accepted;
    if (!test.accuracy) continue;
    by_case[test.name].push_back(*test.accuracy);
    if (test.accuracy->max_abs_error > 0)
      margin.worst_share =
          std::max(margin.worst_share, test.accuracy->max_abs_error / test.accuracy->tolerance);
  }
  if (by_case.empty()) return std::nullopt;
  for (const auto& [name, seeds] : by_case) {
    double chance = 0;
    for (const Accuracy& accuracy : seeds)
      chance += failure_chance(accuracy) / static_cast<double>(seeds.size());
    margin.failure_chance += (1 - margin.failure_chance) * chance;
  }
  return margin;
}

}  // namespace pond
