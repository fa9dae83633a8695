#include "inspect/cache_misses.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using CountsByPlace = std::map<std::tuple<std::string, std::string, int>, CacheCounts>;

std::string cache_option(const char* name, const CacheLevel& level) {
  return fmt::format("--{}={},{},64", name, level.bytes, level.ways);
}

// "fl=" and "fn=" lines set the file and the function. The rest hold a line's number and then its counts.
void add_cachegrind_report(std::string_view report, const Program& program, size_t level, size_t level_count,
                           CountsByPlace& places) {
  std::string file, function;
  std::vector<std::string_view> events;
  for (const auto text : lines_of(report)) {
    if (text.starts_with("events:")) events = words_of(text);
    if (text.starts_with("fl=")) file = text.substr(3);
    if (text.starts_with("fn=")) function = text.substr(3);
    const auto fields = words_of(text);
    const auto number = fields.empty() ? std::nullopt : parse_number<int>(fields[0]);
    if (!number) continue;
    const auto count = [&](std::string_view event) {
      const size_t column = std::ranges::find(events, event) - events.begin();
      return column < fields.size() ? parse_number<int64_t>(fields[column]).value_or(0) : 0;
    };
    const auto line = program.own_line({{file, *number}});
    CacheCounts& counts = places[{function, line ? line->file : "", line ? line->line : 0}];
    if (counts.misses.empty()) counts = {function, line, 0, std::vector<int64_t>(level_count)};
    counts.misses[level] += count("DLmr") + count("DLmw");
    if (level > 1) continue;
    counts.accesses += count("Dr") + count("Dw");
    counts.misses[0] += count("D1mr") + count("D1mw");
  }
}

}  // namespace

CacheMisses simulate_caches(const fs::path& valgrind, CaseRun& case_run,
                            const std::vector<CacheLevel>& levels) {
  const size_t level_count = std::max<size_t>(levels.size(), 2);
  CountsByPlace places;
  for (size_t level = 1; level < level_count; ++level) {
    log::progress(fmt::format("cachegrind: run {} of {}", level, level_count - 1));
    const TempDir folder;
    std::vector<std::string> command{valgrind,  "--tool=cachegrind", "--cache-sim=yes",
                                     "--quiet", "--vgdb=no",         "--cachegrind-out-file=counts"};
    if (!levels.empty()) command.push_back(cache_option("D1", levels[0]));
    if (level < levels.size()) command.push_back(cache_option("LL", levels[level]));
    case_run.run_under(command, folder.path());
    log::progress("");
    if (case_run.failed() || !fs::exists(folder / "counts"))
      throw ToolError("the run under valgrind failed: {}\n{}", case_run.result().message,
                      trim(case_run.result().errors));
    add_cachegrind_report(read_file(folder / "counts", SIZE_MAX), case_run.program(), level, level_count,
                          places);
  }

  CacheMisses result{.levels = levels, .total = {.misses = std::vector<int64_t>(level_count)}};
  for (const auto& [key, counts] : places) {
    result.total.accesses += counts.accesses;
    for (size_t level = 0; level < level_count; ++level) result.total.misses[level] += counts.misses[level];
    result.places.push_back(counts);
  }
  std::ranges::stable_sort(result.places, std::greater(),
                           [](const CacheCounts& counts) { return counts.misses[0]; });
  return result;
}

}  // namespace pond
