// The longest chain of results that runs from each pass of a loop into the next, through registers and flags.
#pragma once

#include <vector>

#include "judge_sim/build/binutils.hpp"

namespace pond {

struct Chain {
  std::vector<size_t> links;  // indices into the body, in its order
  double cycles = 0;          // in each pass
};

// `latencies` has one for each instruction, with the time to load an operand from memory included.
Chain longest_chain(const std::vector<Instruction>& body, const std::vector<double>& latencies);

}  // namespace pond
