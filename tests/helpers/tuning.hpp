// A kernel for Arena's problem "twice" whose knobs reach every outcome of a sweep.
#pragma once

#include <map>

#include "tests/helpers/judging.hpp"

namespace pond::test {

// It sleeps, so that a busy machine does not change the order: `delay` 1 is twenty times as fast as the
// default.
inline const std::string knobbed_kernel =
    Arena::twice("usleep(1000 * knob::delay); b[0] = knob::delay == 3;", R"(
#include <unistd.h>
namespace knob {
constexpr int delay = 20;
constexpr int unused = 0;
}
static_assert(knob::delay != 2, "two is too even");
char sized[knob::delay == 4 ? -1 : 1];)");

// Where a function may sleep.
struct SleepingArena : Arena {
  SleepingArena() { write("pond.toml", "profile = 'linux'"); }
};

// How many variants have each status.
inline std::map<std::string, int> statuses_in(const Json& sweep) {
  std::map<std::string, int> counts;
  for (const Json& variant : sweep["variants"].items()) ++counts[*variant["status"].text()];
  return counts;
}

}  // namespace pond::test
