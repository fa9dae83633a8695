// A run's data accesses in cachegrind's simulation of the judge's caches. It has no prefetching of either
// kind, so a miss is traffic between two levels, and not always a stall.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/run/case_run.hpp"

namespace pond {

struct CacheCounts {
  std::string function;
  std::optional<SourceLine> line;  // unset for code from other files, such as intrinsics
  int64_t accesses = 0;
  std::vector<int64_t> misses;  // for each level
};

struct CacheMisses {
  std::vector<CacheLevel> levels;  // empty: this machine's first and last
  CacheCounts total;
  std::vector<CacheCounts> places;  // by their misses in the first level, the most first
};

// Cachegrind has two levels, so there is one run for each level after the first. A run that fails under it is
// a ToolError.
CacheMisses simulate_caches(const fs::path& valgrind, CaseRun& case_run,
                            const std::vector<CacheLevel>& levels);

}  // namespace pond
