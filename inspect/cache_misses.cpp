#include "inspect/cache_misses.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace pond {
namespace {

void add_level(CacheCounts& counts, const Events& events, size_t level, size_t level_count) {
  counts.misses.resize(level_count);
  counts.misses[level] = std::llround(events.last_misses);
  if (level > 1) return;
  counts.accesses = std::llround(events.accesses);
  counts.misses[0] = std::llround(events.first_misses);
}

}  // namespace

CacheMisses cache_misses_of(const std::vector<CacheLevel>& levels, const std::vector<Counts>& runs) {
  CacheMisses result{.levels = levels};
  const size_t level_count = runs.size() + 1;
  std::map<std::tuple<std::string, std::string, int>, CacheCounts> places;
  for (size_t level = 1; level < level_count; ++level) {
    add_level(result.total, runs[level - 1].total, level, level_count);
    for (const auto& [function, line, events] : runs[level - 1].places) {
      CacheCounts& counts = places[{function, line ? line->file : "", line ? line->line : 0}];
      counts.function = function;
      counts.line = line;
      add_level(counts, events, level, level_count);
    }
  }
  for (const auto& [key, counts] : places) result.places.push_back(counts);
  std::ranges::stable_sort(result.places, std::greater(),
                           [](const CacheCounts& counts) { return counts.misses[0]; });
  return result;
}

}  // namespace pond
