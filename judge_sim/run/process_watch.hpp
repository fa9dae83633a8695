// A child process as the kernel describes it. A figure is unset once the process has gone.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <optional>
#include <vector>

namespace pond {

int64_t read_clock(clockid_t clock);

// What a process is doing: it wants a core or a disk, lets some time pass, reads its stdin, writes its
// stdout, or waits for anything else. Where several threads or processes differ, the first in this list
// counts.
enum class Activity { running, sleeping, reading, writing, waiting };

// The scheduler's account of one thread.
struct Schedule {
  int64_t running_ns = 0;
  int64_t queued_ns = 0;  // it wanted a core, and did not have one
};

// From an open /proc/PID/schedstat; unset if this kernel keeps no such account. It allocates nothing.
std::optional<Schedule> read_schedule(int file);

class ProcessWatch {
 public:
  explicit ProcessWatch(pid_t pid);

  // Of all its threads. It can be read until the process is reaped.
  int64_t cpu_ns() const { return cpu_clock_ ? read_clock(*cpu_clock_) : 0; }

  Activity activity() const;
  std::optional<Schedule> schedule() const;  // of its first thread

  // The most that it has had in memory, without the files that it maps. Shared anonymous memory counts.
  std::optional<int64_t> peak_kb() const;

  // A private page becomes anonymous memory when it is first written; one that is only read does not.
  std::optional<int64_t> written_kb() const;

 private:
  int64_t shared_anonymous_kb() const;

  pid_t pid_;
  std::optional<clockid_t> cpu_clock_;
};

// A program with all that it has started, as a script does.
class ProcessGroup {
 public:
  explicit ProcessGroup(pid_t leader) : leader_(leader) {}

  Activity activity() const;
  int64_t cpu_ns() const;  // of the members that are still there

  struct Holdings {
    int64_t memory_kb = 0;      // without the files that the members map from a disk
    int64_t deleted_bytes = 0;  // of the files under a folder that have lost their names, and are still open
  };
  Holdings holdings(const std::filesystem::path& folder) const;

 private:
  std::vector<pid_t> members() const;

  pid_t leader_;
};

// Whether written pages can be counted exactly here.
bool can_count_pages();

}  // namespace pond
