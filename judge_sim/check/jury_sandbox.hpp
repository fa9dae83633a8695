// The confinement of a problem's own programs.
#pragma once

#include <cstdint>

#include "judge_sim/run/sandbox.hpp"
#include "model/problem.hpp"

namespace pond {

// It reads the system's files, and writes in `scratch`. A `stack_bytes` of 0 stands for pond's own limit.
Sandbox sandbox_for_jury(const Limits& limits, int64_t stack_bytes, const fs::path& scratch);

// The system calls that such a program is refused. The filter is compiled once, which takes longer than a
// run.
class JuryFilter {
 public:
  static const JuryFilter& instance();

  // For Launch::prepare, after Sandbox::enter.
  bool load() const;

 private:
  JuryFilter();

  std::vector<sock_filter> code_;
};

// The room that the files under `folder` take on its disk; INT64_MAX if some of them are kept from pond's
// sight.
int64_t bytes_under(const fs::path& folder);

}  // namespace pond
