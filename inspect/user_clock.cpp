#include "inspect/user_clock.hpp"

#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace pond {
namespace {

constexpr int64_t user_clock_period_ns = 100'000;

Fd open_user_clock(pid_t process) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.sample_period = user_clock_period_ns;
  attributes.inherit = 1;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  constexpr int no_group = -1;
  return Fd(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, process, sched_getcpu(), no_group, PERF_FLAG_FD_CLOEXEC)));
}

}  // namespace

bool UserClock::is_allowed() {
  static const bool allowed = UserClock(getpid()).read_ns().has_value();
  return allowed;
}

// A ring that is mapped read-only never fills: the kernel overwrites it, and its head goes on counting.
UserClock::UserClock(pid_t process) : event_(open_user_clock(process)) {
  constexpr size_t header_pages = 1, ring_pages = 8;
  const size_t bytes = (header_pages + ring_pages) * sysconf(_SC_PAGESIZE);
  void* const ring = event_ ? mmap(nullptr, bytes, PROT_READ, MAP_SHARED, event_.get(), 0) : MAP_FAILED;
  if (ring != MAP_FAILED) ring_.reset(ring, [bytes](void* mapped) { munmap(mapped, bytes); });
}

std::optional<int64_t> UserClock::read_ns() const {
  if (!ring_) return std::nullopt;
  const uint64_t written = static_cast<const perf_event_mmap_page*>(ring_.get())->data_head;
  return static_cast<int64_t>(written / sizeof(perf_event_header)) *
         user_clock_period_ns;  // a sample is only that
}

}  // namespace pond
