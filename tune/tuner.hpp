// A sweep, in three parts that share its budget:
//
//   screen   builds the variants that the search picks and times each once against the baseline, until 60% of
//            the budget is gone, or 75% if that is enough for all
//   race     times the better half again and again, dropping half each time, until 85% is gone
//   confirm  times the leader on fresh runs alone, since the luck that chose it also flatters its old ones
//
// Every result is saved as it arrives, which is all that resuming needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tune/measurer.hpp"

namespace pond {

struct SweepPlan {
  Sweep sweep;
  Knobs defaults;  // the default's values for the swept knobs; the winner must beat it
  int64_t budget_ns = 0;
  std::vector<Knobs> earlier_winners{};  // the search starts from these and the default
};

struct SweepResult {
  std::vector<SweepVariant> rows;  // the fastest first
  size_t resumed = 0;              // rows that an interrupted sweep had left
  std::string default_failure;     // if not empty, the first variant that passed was the baseline
  Knobs baseline;                  // as a Measurer names it
  std::vector<std::string> lost;   // if not empty, the sweep is unfinished
  bool interrupted = false;        // by Ctrl-C; then too it is unfinished
  std::optional<int64_t>
      round_ns;  // the wall time of the cheapest round. If that is over the budget, there is no race
  std::optional<Knobs> leader;  // the race's winner, unless the baseline was
  Measurement confirmation;     // of the leader
  std::optional<Knobs> best;    // the leader if that was confirmed, or else the baseline

  bool is_finished() const { return lost.empty() && !interrupted; }
};

SweepResult run_sweep(const SweepPlan& plan, Measurer& measurer, Notebook& notebook);

}  // namespace pond
