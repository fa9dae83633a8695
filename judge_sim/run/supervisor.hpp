// A solution's process, from pond's side: it starts it, holds it to its limits, and works out its time.
//
// The judge's core has no other work, and ours may. So every run is charged its wall time, less the time in
// which it wanted the core and did not get it. For a run that never slept, that is all the time that it did
// not run. For one thread that slept, the scheduler has kept the figure. It keeps none for threads that have
// ended, so with several pond looks in now and then, and charges the CPU time and the sleep that it has seen.
#pragma once

#include <poll.h>

#include <optional>
#include <span>

#include "judge_sim/run/execution.hpp"
#include "judge_sim/run/run_folder.hpp"
#include "judge_sim/run/solution_sandbox.hpp"

namespace pond {

class Supervisor {
 public:
  struct Options {
    bool flushes_caches = false;  // these two as in protocol::Control
    bool waits_to_start = false;
    int output = -1;  // a pipe for its stdout, in place of a file
  };

  // After each but `none`, the process is stopped or has ended.
  enum class Event { none, reported, ended, out_of_time, out_of_memory };

  Supervisor(const Program& program, const RunPlan& plan, const Fixture::Wiring& wiring,
             const Options& options);

  pid_t pid() const { return child_->pid(); }
  const ProcessWatch& process() const { return *process_; }

  // For a harness that waits before it starts the clock.
  Event wait_until_ready();
  bool is_ready(Event event) const;
  void go();

  Event wait_for_end();

  // The steps of wait_for_end, for a caller that has more to watch. A nap also ends when one of `others` is
  // ready.
  Event nap(int64_t duration_ns, std::span<pollfd> others = {});
  Event check_memory();
  Event stop(Event cause);
  int64_t cpu_ns() const { return process_->cpu_ns() - cpu_at_start_; }
  int64_t allowed_ns() const;

  // Kills the process.
  Execution finish(Event event);

 private:
  protocol::Control& control() const { return *reinterpret_cast<protocol::Control*>(control_block_.data()); }
  void fill_control(const Options& options) const;
  Event wait(std::optional<int64_t> fixed_allowance_ns);
  int64_t lost_of(int64_t away_ns) const;
  void charge(Execution& execution, int64_t wall_ns) const;

  const Program& program_;
  const RunPlan& plan_;
  Fd control_file_;
  Mapping control_block_{control_file_, Mapping::Access::write};
  Fd output_ = Fd::in_memory("stdout");
  Fd errors_ = Fd::in_memory("stderr");
  Pipe notify_;
  Pipe go_;
  std::optional<RunFolder> folder_;
  std::optional<Child> child_;
  std::optional<ProcessWatch> process_;
  bool started_ = false;
  int64_t wall_at_start_ = 0;
  int64_t cpu_at_start_ = 0;
  Schedule schedule_at_start_;
  std::optional<Schedule> schedule_at_end_;
  int64_t seen_lost_ns_ = 0;  // what the looks have shown
  int64_t seen_asleep_ns_ = 0;
  bool was_asleep_ = false;  // at the last look
  std::optional<int64_t> peak_kb_;
};

}  // namespace pond
