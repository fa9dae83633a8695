// Where one case's judged time goes, and what to do about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pond {

// In the order in which a run usually meets them.
enum class Phase { start, reading, page_faults, own_code, library, writing, system_calls, waiting, exit };

std::string_view to_string(Phase phase);  // "page_faults"
std::optional<Phase> parse_phase(std::string_view name);
std::string_view title_of(Phase phase);  // "page faults"

struct Breakdown {
  struct Part {
    Phase phase = Phase::own_code;
    std::string function;  // of a library
    int64_t time_ns = 0;
    bool estimated = false;  // from samples, and not read off a clock

    std::string title() const;  // "page faults", "library: scanf"
  };

  std::string test;  // the case's name
  int64_t time_ns = 0;
  int64_t user_ns = 0;
  int64_t kernel_ns = 0;
  int64_t page_faults = 0;
  std::optional<int64_t> floor_ns{};  // the least that any program needs for the case
  std::vector<Part> parts{};          // by phase; they add up to time_ns

  int64_t time_in(Phase phase) const;
};

struct Advice {
  std::string kind;       // "page_faults", "small_writes", ...
  std::string text;       // one sentence, with its sizes and its place
  int64_t cost_ns = 0;    // what the thing takes now
  int64_t saving_ns = 0;  // an estimate of what the cure would win
  std::string file{};     // empty if it has no place
  int64_t line = 0;
};

}  // namespace pond
