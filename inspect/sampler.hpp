// Runs one program again and again, to learn how long it takes and where. Sampling slows a run, so the time
// comes from runs of their own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inspect/counters.hpp"
#include "judge_sim/run/case_run.hpp"

namespace pond {

struct Sample {
  protocol::Sample seen{};
  std::optional<uint64_t> file_offset{};  // unset outside the program's own file
  std::string library{};                  // the shared library that it is in
  std::vector<uint64_t> stack_words{};    // those of `seen.callers`, as file offsets
};

// A typical run, and the samples of all.
struct Measurements {
  double time_ns = 0;
  double start_ns = 0;
  double waiting_ns = 0;
  double exit_ns = 0;
  int64_t page_faults = 0;
  std::optional<double> user_share{};  // of its CPU time, where perf_event_open is allowed

  double interval_ns = 0;
  int64_t sampled_runs = 0;
  std::vector<Sample> samples{};
};

class Sampler {
 public:
  Sampler(CaseRun& case_run, const Limits& limits, std::vector<CounterEvent> events = hardware_events());

  // One more run of each kind, unless the program has failed.
  void time();
  void sample();
  void clock_user_time();  // it runs nothing if the kernel does not allow that

  const std::vector<double>& times_ns() const { return times_ns_; }
  std::map<std::string, double> counts() const;  // of the events, each the median over the timed runs
  int64_t samples() const { return static_cast<int64_t>(samples_.size()); }
  Measurements measurements() const;

 private:
  CaseRun& case_run_;
  std::vector<CounterEvent> events_;
  int64_t interval_us_;
  std::vector<double> times_ns_, starts_ns_, waits_ns_, exits_ns_, user_shares_;
  std::map<std::string, std::vector<double>> counts_;
  std::vector<double> sampled_times_ns_;
  std::vector<Sample> samples_;
};

}  // namespace pond
