// Which hot loop of one program stands for which of another, and why one of the two may be the slower.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/hot_loops.hpp"

namespace pond {

struct LoopPair {
  std::array<std::optional<HotLoop>, 2> sides;  // one may have no such loop

  double time_ns(int side) const { return sides[side] ? sides[side]->time_ns : 0; }
  int slower() const { return !sides[0] || time_ns(1) > time_ns(0) ? 1 : 0; }
};

// Loops are matched by their function, the words of their source lines and their instructions, since lines
// move and names change. Each is in one pair, and the pair with the slowest loop is first.
std::vector<LoopPair> match_loops(std::vector<HotLoop> a, std::vector<HotLoop> b);

struct Cause {
  enum class Kind {
    vectorisation,
    spill,
    dependency_chain,
    division,
    call,
    more_work,
    branches,
    branch_misses,
    cache_misses,
    prefetch,
    more_passes,
    same_code,
    unmatched,
    unexplained,
  };

  Kind kind = Kind::unexplained;
  std::string message;  // said of the slower loop: "it has 3 spills ..."
};

std::string_view to_string(Cause::Kind kind);

// What makes the loop on `side` the slower one, the likeliest first: what its counts show, and then what its
// code suggests. There is always at least one.
std::vector<Cause> causes_of(const LoopPair& pair, int side);

}  // namespace pond
