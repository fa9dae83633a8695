// A program on one case. Judging, comparing and tuning all draw their runs from here, so every run that is
// timed is made as the profile's run model has it, and has its output checked.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/run/diagnosis.hpp"
#include "judge_sim/run/execution.hpp"

namespace pond {

class CaseRun {
 public:
  using Survey = std::shared_ptr<const protocol::Footprint>;

  // Parts of a timed run that clocks give.
  struct ClockedParts {
    int64_t start_ns = 0;  // the exec and the loader
    int64_t waiting_ns = 0;
    int64_t exit_ns = 0;
  };

  // The fixture may serve other programs too, one run at a time. `survey` spares it one of its own.
  CaseRun(Program program, Fixture& fixture, const Limits& limits, Survey survey = {});

  // From now on, a wrong answer is no failure.
  void ignore_output() { checks_output_ = false; }

  // The untimed run that counts a preloaded program's memory. It happens once, before the first timed run at
  // the latest. An ordinary process needs none.
  Survey survey();

  // One more timed run. Returns its time, or nothing if the program has failed, now or before.
  std::optional<int64_t> time(StartListener on_start = {});

  const ClockedParts& last_parts() const { return last_parts_; }

  // One run for the verdict alone. Returns a rough time: the caches are warm, and page faults count.
  std::optional<int64_t> check();

  // One run that is stopped after this time. Returns whether it had to be; it leaves no verdict.
  bool outlasts(int64_t time_ns);

  // What emptying the caches adds to the wall time of a timed run. Ask after a run.
  int64_t eviction_ns() const;

  // One run that the harness samples, unless the interval is 0. Unset if the program did not reach its end.
  std::optional<Execution> sample(int64_t interval_us, StartListener on_start = {});

  // One run under a tool such as valgrind, which may write in `folder`, and is stopped after `time_ns`.
  void run_under(std::vector<std::string> wrapper, const fs::path& folder, int64_t time_ns);

  // The last run's output. Take it before the fixture serves another run.
  std::string output() const { return fixture_.output(stdout_text()); }

  // All that the last run printed, even if it failed. What it said to an interactor is kept only by check().
  std::string_view stdout_text() const { return last_stdout_; }
  std::string_view stderr_text() const { return last_stderr_; }

  bool failed() const { return result_.verdict != Verdict::accepted; }
  const Program& program() const { return program_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // All that has been found, except the case's name, seed and score.
  CaseResult result() const;

 private:
  std::optional<Execution> run(RunPlan plan);
  Execution execute_intact(const RunPlan& plan);
  void keep_facts(const Execution& execution);
  void keep_check(const Check& check);
  void consider_lateness(const Execution& execution);
  void warn(const std::string& warning);

  Program program_;
  Fixture& fixture_;
  Limits limits_;
  Survey footprint_;
  Mapping last_files_[2];  // hold the two texts
  std::string_view last_stdout_;
  std::string_view last_stderr_;
  ClockedParts last_parts_;
  bool checks_output_ = true;
  CaseResult result_;
  std::vector<std::string> warnings_;
};

}  // namespace pond
