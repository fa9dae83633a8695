// A runner that compiles and runs nothing, with which the policy of try, compare and tune is tested. It reads
// what a source does from its text, and times it in a simulation, by the real stopping rule.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "runner/runner.hpp"

namespace pond::test {

// A source that takes this many microseconds on each case, or on the cases in turn. It fails the case whose
// input holds `fails_on`, unless that is empty. A knob named `cost` multiplies its times.
std::string fake_source(const std::vector<int>& microseconds, const std::string& fails_on = "");

class FakeRunner : public Runner {
 public:
  size_t batch_size() const override { return 8; }
  void run(const std::vector<Job>& jobs, const Report& report) override;

  double noise = 0.001;  // the deviation of a time, as a share of it
  std::function<void(const Job&)>
      after_job;  // before its result is reported: what another process does meanwhile

  int judgings = 0;
  int comparisons = 0;
  int builds = 0;  // of sources
  int checks = 0;  // of a case, in a comparison
  size_t pairs = 0;

 private:
  JudgeResult judge(const Job& job);
  Compared compare(const Job& job);
  double measured(double time_ns);

  std::mt19937_64 random_{1};
};

}  // namespace pond::test
