#include "inspect/counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace pond {
namespace {

Fd open_counter(pid_t process, const CounterEvent& event) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  constexpr int any_core = -1, no_group = -1;
  return Fd(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, process, any_core, no_group, PERF_FLAG_FD_CLOEXEC)));
}

}  // namespace

const std::vector<CounterEvent>& hardware_events() {
  static const auto countable = [] {
    constexpr uint64_t l1_read_misses =
        PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16;
    std::vector<CounterEvent> events{{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
                                     {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
                                     {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
                                     {"l1_misses", PERF_TYPE_HW_CACHE, l1_read_misses},
                                     {"last_level_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}};
    std::erase_if(events, [](const CounterEvent& event) { return !open_counter(getpid(), event); });
    return events;
  }();
  return countable;
}

Counters::Counters(pid_t process, const std::vector<CounterEvent>& events) {
  for (const CounterEvent& event : events)
    if (Fd file = open_counter(process, event)) files_.emplace(event.name, std::move(file));
}

std::map<std::string, double> Counters::read() const {
  std::map<std::string, double> counts;
  for (const auto& [name, file] : files_) {
    struct {
      uint64_t count, enabled_ns, running_ns;
    } reading{};
    if (::read(file.get(), &reading, sizeof reading) == sizeof reading && reading.running_ns > 0)
      counts[name] = static_cast<double>(reading.count) * reading.enabled_ns / reading.running_ns;
  }
  return counts;
}

}  // namespace pond
