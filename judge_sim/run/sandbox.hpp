// Confinement for a process that is about to exec. It needs no root and no namespaces, so it works in a
// container: rlimits, Landlock where the kernel has it, and seccomp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/run/allowed_calls.hpp"
#include "support/files.hpp"

namespace pond {

struct Sandbox {
  using Calls = AllowedCalls;

  static constexpr int64_t unlimited = -1;

  Calls calls = Calls::any;
  bool loads_libraries = false;      // so it may open files for reading
  std::vector<fs::path> readable{};  // files and folders; missing ones are skipped
  std::vector<fs::path> writable{};
  std::vector<fs::path> listable{};  // folders whose entries it may list, at any depth

  // For each limit, 0 leaves it as it is. None can pass the hard limit that pond itself runs under.
  int64_t cpu_seconds = 0;
  int64_t address_space = 0;
  int64_t stack = 0;
  int64_t file_size = 0;

  // For Launch::prepare.
  bool enter(const char* program) const;
};

// pond's own, for one of RLIMIT_*; unset if there is none.
std::optional<int64_t> hard_limit(int resource);

// If that limit is below `needed`: a sentence that says so, and names the option of ulimit.
std::optional<std::string> limit_below(int resource, int64_t needed);

// The folders that hold programs, libraries and headers: the system's, and those under `prefix`.
std::vector<fs::path> toolchain_folders(const fs::path& prefix = "/usr");

bool has_landlock();
bool has_seccomp();

std::string system_call_name(int number);

}  // namespace pond
