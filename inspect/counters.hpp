// The kernel's event counters, on another process. Virtual machines and containers often have none.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/fd.hpp"

namespace pond {

// As perf_event_open(2) names one.
struct CounterEvent {
  std::string name;
  uint32_t type = 0;
  uint64_t config = 0;
};

// Cycles, instructions and misses: those of them that this machine lets a user count.
const std::vector<CounterEvent>& hardware_events();

// They count from now on, outside the kernel. An event that is refused is left out.
class Counters {
 public:
  Counters(pid_t process, const std::vector<CounterEvent>& events);

  // By the event's name, even after the process has ended. If there were more events than counters they took
  // turns, and each count is scaled to the whole time.
  std::map<std::string, double> read() const;

 private:
  std::map<std::string, Fd> files_;
};

}  // namespace pond
