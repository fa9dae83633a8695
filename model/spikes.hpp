// A judge's noise of one kind: now and then a case takes a fixed time more, whatever the program. A
// submission's time is that of its slowest case, so one spike can decide it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/submission.hpp"

namespace pond {

struct Spikes {
  int64_t delay_ns = 0;  // 0: the judge has none
  double chance = 0;     // for each case
};

// An estimate, from the times of one submission's cases.
struct SpikeFreeTime {
  int64_t time_ns = 0;
  std::vector<std::string> spiked_cases;  // those that seem to have had one
  double clean_chance = 1;                // that no spike raises the time of another such submission
};

// Unset if the judge has no spikes, or a case lacks its time or is not accepted.
std::optional<SpikeFreeTime> without_spikes(const std::vector<OnlineCase>& cases, const Spikes& spikes);

}  // namespace pond
