// Runs a program under valgrind's callgrind, which counts what the hardware of a virtual machine will not.
// Its caches have no prefetching of either kind, so a miss is traffic and not always a stall. Its branch
// predictor is simpler than a real one, and misses more.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/run/case_run.hpp"

namespace pond {

struct Events {
  double instructions = 0;
  double accesses = 0;  // of data
  double first_misses = 0;
  double last_misses = 0;  // in the second of the two simulated caches
  double branch_misses = 0;

  Events& operator+=(const Events& more);
};

constexpr double Events::* every_event[] = {&Events::instructions, &Events::accesses, &Events::first_misses,
                                            &Events::last_misses, &Events::branch_misses};

struct CallgrindReport {
  struct Cost {
    std::string function;
    std::optional<uint64_t> address;  // unset outside the program's own file
    Events events;
  };
  struct Call : Cost {  // whose events are all those until it returned
    std::string callee;
  };

  std::vector<Cost> costs;
  std::vector<Call> calls;
};

CallgrindReport parse_callgrind(std::string_view report, const fs::path& program);

// One program on one case. A run under valgrind never gives a verdict: whatever goes wrong is a ToolError.
struct Callgrind {
  fs::path valgrind;
  const Program& program;
  Fixture& fixture;
  Limits limits;

  // `caches` are the two to simulate or, if there are none, this machine's first and last.
  CallgrindReport run(const std::vector<CacheLevel>& caches, int64_t most_ns) const;
};

// If valgrind's log says that it met an instruction that it lacks: that one's name.
std::optional<std::string> instruction_valgrind_lacks(std::string_view log);

}  // namespace pond
