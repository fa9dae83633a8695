// The time that a process spends outside the kernel, by the samples of perf_event_open's software clock. That
// needs no hardware, and no rights beyond a perf_event_paranoid of 2.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "support/fd.hpp"

namespace pond {

class UserClock {
 public:
  static bool is_allowed();

  // It runs from now on, for all the process's threads, which must be pinned to the caller's core.
  explicit UserClock(pid_t process);

  // Even after the process has ended; unset if the kernel refused.
  std::optional<int64_t> read_ns() const;

 private:
  Fd event_;
  std::shared_ptr<void> ring_;
};

}  // namespace pond
