#include "judge_sim/run/case_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "judge_sim/run/dialogue.hpp"
#include "judge_sim/run/execute.hpp"
#include "judge_sim/run/judge_duck.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/run_folder.hpp"
#include "judge_sim/run/trouble.hpp"
#include "judge_sim/stats/statistics.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using protocol::Calls;
using protocol::Mode;

// A sanitized run is slower, and its time is not judged.
constexpr int sanitizer_slowdown = 20;

constexpr size_t kept_error_bytes = 8 << 10;
constexpr int64_t noticeable_loss_ns = 50'000'000;

Calls calls_for(const Program& program) {
  return program.model == RunModel::judge_duck && !program.sanitized ? Calls::imitated : Calls::native;
}

std::string describe_overtime(int64_t time_ns, const Limits& limits) {
  return fmt::format("it took {}, and the limit is {}", format_time(time_ns), format_time(limits.time_ns));
}

CaseRun::ClockedParts clocked_parts_of(const Execution& execution) {
  const protocol::Control& control = execution.control();
  return {std::max<int64_t>(control.loaded_cpu_ns - control.exec_cpu_ns, 0),
          control.slept ? std::max<int64_t>(execution.time_ns - execution.cpu_ns, 0) : 0, execution.exit_ns};
}

}  // namespace

CaseRun::CaseRun(Program program, Fixture& fixture, const Limits& limits, Survey survey)
    : program_(std::move(program)), fixture_(fixture), limits_(limits), footprint_(std::move(survey)) {
  // The judge loads a program into as much memory as the limit, written or not.
  if (!program_.sanitized && !program_.is_process() && program_.image.bytes > limits.memory_bytes) {
    result_.verdict = Verdict::memory_limit;
    result_.message =
        fmt::format("its code and static data take {}, and the limit is {}",
                    format_memory(program_.image.bytes / 1024), format_memory(limits.memory_bytes / 1024));
  }
}

void CaseRun::warn(const std::string& warning) {
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

// The cache may be emptied, or damaged, at any moment.
Execution CaseRun::execute_intact(const RunPlan& plan) {
  constexpr int most_attempts = 3;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    if (!program_.is_intact()) program_ = program_.rebuilt();
    try {
      Execution execution = execute(program_, fixture_, plan);
      if (program_.is_intact()) return execution;
    } catch (const ToolError&) {
      if (program_.is_intact()) throw;
    }
  }
  throw ToolError("something keeps changing or deleting the files in {}", cache_folder().string());
}

void CaseRun::keep_facts(const Execution& execution) {
  last_files_[0] = execution.output;
  last_files_[1] = execution.errors;
  last_stdout_ = execution.stdout_text();
  last_stderr_ = execution.stderr_text();
  result_.errors = shortened(last_stderr_, kept_error_bytes);
  const bool counts_output = program_.model == RunModel::judge_duck;
  result_.memory_kb =
      std::max(result_.memory_kb, counts_output ? judge_duck::memory_kb(execution) : execution.memory_kb);
  if (const auto refusal = describe_refusal(execution, program_)) warn(*refusal);
}

void CaseRun::keep_check(const Check& check) {
  if (!checks_output_) return;
  if (check.zeros_would_pass) warn("the tolerance is so wide that an output of all zeros would pass");
  if (!result_.output_sha256.empty() && result_.output_sha256 != check.output_sha256)
    warn("its output differs from run to run");
  result_.verdict = check.verdict;
  result_.message = check.fault;
  result_.context = check.context;
  result_.share = check.share;
  result_.is_malformed = check.is_malformed;
  result_.points = check.points;
  result_.accuracy = check.accuracy;
  result_.over_tolerance = check.over_tolerance;
  result_.output_sha256 = check.output_sha256;
}

// A run may go on a little past the limit here. On a judge it would have no time left to fail in another way.
void CaseRun::consider_lateness(const Execution& execution) {
  if (!failed() || result_.verdict == Verdict::time_limit || execution.time_ns <= limits_.time_ns) return;
  if (!execution.started || execution.dialogue) return;
  result_.verdict = Verdict::time_limit;
  result_.time_ns = execution.time_ns;
  result_.message =
      fmt::format("{}; besides, {}", describe_overtime(execution.time_ns, limits_), result_.message);
}

std::optional<Execution> CaseRun::run(RunPlan plan) {
  if (failed()) return std::nullopt;
  plan.footprint = footprint_.get();
  if (plan.mode != Mode::instrumented) plan.calls = calls_for(program_);
  Execution execution = execute_intact(plan);
  keep_facts(execution);
  const auto failure = diagnose(execution, program_, fixture_, plan);
  if (failure) {
    const auto refusal = describe_refusal(execution, program_);
    result_.verdict = failure->verdict;
    result_.crash_file = failure->place.file;
    result_.crash_line = failure->place.line;
    result_.message = refusal ? fmt::format("{} ({})", failure->message, *refusal) : failure->message;
    if (execution.stopped_for == Execution::Stop::time && execution.started)
      result_.time_ns = std::max(execution.cpu_ns, limits_.time_ns);
  } else if (execution.dialogue) {
    keep_check(execution.dialogue->judgement.value());
  } else if (plan.mode != Mode::survey) {  // whose arrays were private copies
    keep_check(fixture_.check(execution.stdout_text()));
  }
  if (execution.dialogue) {
    log_transcript(execution.dialogue->transcript);
    if (failed()) result_.context = end_of_transcript(execution.dialogue->transcript);
  }
  if (plan.mode == Mode::timed && program_.is_process()) consider_lateness(execution);
  if (const auto missed = failed() ? describe_missed_file(execution, program_.files) : std::nullopt)
    warn(*missed);
  if (plan.calls == Calls::imitated)
    for (const auto& quirk : judge_duck::describe_quirks(execution, failed())) warn(quirk);
  return failure ? std::nullopt : std::optional(std::move(execution));
}

CaseRun::Survey CaseRun::survey() {
  if (footprint_ || program_.is_process()) return footprint_;
  if (const auto execution = run({Mode::survey, limits_}))
    footprint_ = std::make_shared<protocol::Footprint>(execution->control().footprint);
  return footprint_;
}

std::optional<int64_t> CaseRun::time(StartListener on_start) {
  survey();
  if (fixture_.is_interactive() && log::is_verbose() && result_.samples_ns.empty())
    check();  // shows the dialogue
  const auto execution =
      run({.mode = Mode::timed, .limits = limits_, .cold_caches = true, .on_start = std::move(on_start)});
  if (!execution) return std::nullopt;
  result_.samples_ns.push_back(execution->time_ns);
  last_parts_ = clocked_parts_of(*execution);
  result_.page_faults = std::max(result_.page_faults.value_or(0), execution->control().page_faults);
  if (execution->lost_ns > noticeable_loss_ns && is_disturbed(execution->lost_ns, execution->time_ns))
    warn("other work shared its core, so its times are less exact than on a quiet machine");
  return failed() ? std::nullopt : std::optional(execution->time_ns);
}

std::optional<int64_t> CaseRun::check() {
  RunPlan plan{program_.sanitized ? Mode::instrumented : Mode::checked, limits_};
  if (program_.sanitized) plan.limits.time_ns *= sanitizer_slowdown;
  const auto execution = run(plan);
  return failed() ? std::nullopt : std::optional(execution->time_ns);
}

bool CaseRun::outlasts(int64_t time_ns) {
  if (fixture_.is_interactive() || time_ns >= limits_.time_ns) return false;
  RunPlan plan{.mode = Mode::checked, .limits = limits_, .calls = calls_for(program_)};
  plan.limits.time_ns = time_ns;
  return execute_intact(plan).stopped_for == Execution::Stop::time;
}

int64_t CaseRun::eviction_ns() const {
  const Fixture::Wiring wiring = fixture_.wiring();
  return program_.is_process() ? 0 : CacheEviction({wiring.input, wiring.arrays}).usual_ns();
}

std::optional<Execution> CaseRun::sample(int64_t interval_us, StartListener on_start) {
  survey();
  RunPlan plan{.mode = Mode::sampled,
               .limits = limits_,
               .cold_caches = true,
               .sample_interval_us = interval_us,
               .on_start = std::move(on_start)};
  plan.limits.time_ns *= 2;
  return run(plan);
}

void CaseRun::run_under(std::vector<std::string> wrapper, const fs::path& folder, int64_t time_ns) {
  RunPlan plan{
      .mode = Mode::instrumented, .limits = limits_, .wrapper = std::move(wrapper), .wrapper_folder = folder};
  plan.limits.time_ns = time_ns;
  run(plan);
}

CaseResult CaseRun::result() const {
  CaseResult result = result_;
  if (!result.time_ns && !result.samples_ns.empty())
    result.time_ns = std::llround(median({result.samples_ns.begin(), result.samples_ns.end()}));
  if (!failed() && result.time_ns > limits_.time_ns) {
    result.verdict = Verdict::time_limit;
    result.message = describe_overtime(*result.time_ns, limits_);
  }
  return result;
}

}  // namespace pond
