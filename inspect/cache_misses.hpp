// A run's data accesses in each level of valgrind's simulation of the judge's caches.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/counts.hpp"

namespace pond {

struct CacheCounts {
  std::string function;
  std::optional<SourceLine> line;  // as in Counts::Place
  int64_t accesses = 0;
  std::vector<int64_t> misses;  // for each level
};

struct CacheMisses {
  std::vector<CacheLevel> levels;  // empty: this machine's first and last
  CacheCounts total;
  std::vector<CacheCounts> places;  // by their misses in the first level, the most first
};

// valgrind simulates two levels, so `runs` has one for each level after the first.
CacheMisses cache_misses_of(const std::vector<CacheLevel>& levels, const std::vector<Counts>& runs);

}  // namespace pond
