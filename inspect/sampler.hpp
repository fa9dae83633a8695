// Runs one program again and again, to learn how long it takes and where. Sampling slows a run, so the time
// comes from runs of their own.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "inspect/counters.hpp"
#include "judge_sim/run/case_run.hpp"

namespace pond {

class Sampler {
 public:
  Sampler(CaseRun& case_run, const Limits& limits, std::vector<CounterEvent> events = hardware_events());

  // One more run of each kind, unless the program has failed.
  void time();
  void sample();

  const std::vector<double>& times_ns() const { return times_ns_; }
  std::map<std::string, double> counts() const;  // of the events, each the median over the timed runs

  int64_t samples() const { return samples_; }
  const std::vector<uint64_t>& file_offsets() const { return file_offsets_; }  // of those in the program
  const std::map<std::string, int64_t>& in_libraries() const { return in_libraries_; }

  // The median time, and the part of it that one sample stands for. The samples of an ordinary process do not
  // add up to the whole: they miss its start and its long system calls.
  double time_ns() const;
  double sample_ns() const;

 private:
  CaseRun& case_run_;
  std::vector<CounterEvent> events_;
  int64_t interval_us_;
  std::vector<double> times_ns_;
  std::map<std::string, std::vector<double>> counts_;
  int64_t sampled_runs_ = 0;
  int64_t samples_ = 0;
  std::vector<uint64_t> file_offsets_;
  std::map<std::string, int64_t> in_libraries_;
};

}  // namespace pond
