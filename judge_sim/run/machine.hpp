// The machine that pond is running on.
#pragma once

#include <sched.h>

#include <string>
#include <vector>

#include "model/profile.hpp"

namespace pond {

// Names the CPU model and the host, since times are comparable only within one machine.
std::string machine_name();

// Those of `features`, spelled as in /proc/cpuinfo, that this CPU lacks.
std::vector<std::string> missing_features(const std::vector<std::string>& features);

// Data caches, nearest first; empty if the kernel does not tell.
std::vector<CacheLevel> machine_caches();

int usable_cores();

// The first line of a file under /proc or /sys; empty if there is none.
std::string kernel_value(const std::filesystem::path& file);

// Makes a run start cold. For large inputs it reads enough memory to push everything else out of the caches.
// That takes far longer than a run on small inputs, so those are flushed by their addresses, as the harness
// does the program's own pages, and only the core's own caches are read through.
class CacheEviction {
 public:
  explicit CacheEviction(std::vector<int> input_files);

  bool is_by_address() const { return by_address_; }
  void run() const;
  int64_t usual_ns() const;  // how long that takes

 private:
  std::vector<int> input_files_;
  bool by_address_ = false;
};

// Keeps this thread, and the processes that it starts, on the core where it now runs.
class PinnedCore {
 public:
  PinnedCore();
  PinnedCore(const PinnedCore&) = delete;
  PinnedCore& operator=(const PinnedCore&) = delete;
  ~PinnedCore();

 private:
  cpu_set_t before_{};
};

}  // namespace pond
