// What to do next, with the size of each gain. A cost is measured; a saving is an estimate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/charges.hpp"
#include "inspect/floor.hpp"
#include "inspect/hot_loops.hpp"
#include "model/breakdown.hpp"

namespace pond {

struct Evidence {
  const Breakdown& breakdown;
  const std::vector<Charge>& charges;
  const std::vector<HotLoop>& loops;
  std::optional<Floor> floor;
  int64_t memory_kb;
  MachineCosts costs;
};

// The largest saving first. One below 1% of the time is left out.
std::vector<Advice> advise(const Evidence& evidence);

// The parts of advise(): for the kernel's and the libraries' time, and for a loop's.
std::vector<Advice> advice_on_process(const Evidence& evidence);
std::vector<Advice> advice_on_loop(const HotLoop& loop, const Evidence& evidence);

// Makes the sentence "SUBJECT 9.6 ms of 30, at FILE:LINE; CURE would save about 8 ms".
struct AdviceDraft {
  std::string kind;
  std::string subject;  // with its verb: "page faults take"
  double cost_ns = 0;
  std::optional<SourceLine> line{};
  std::string cure;
  double saving_ns = 0;

  Advice finish(const Breakdown& breakdown) const;
};

// To three digits at most: "9.6 ms", "412 us", "1.5 million".
std::string rough_time(double nanoseconds);
std::string rough_count(double count);

}  // namespace pond
