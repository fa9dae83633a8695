// The loops in a function's machine code. They come from its control flow, not from its layout: compilers
// put parts of a loop after its closing jump, and rare paths jump backwards without making one.
#pragma once

#include <span>
#include <vector>

#include "judge_sim/build/binutils.hpp"

namespace pond {

// For each instruction, the indices of those that may run next.
using Edges = std::vector<std::vector<size_t>>;
Edges successors_in(std::span<const Instruction> code);

// Each loop is the ascending indices of its instructions, those of its inner loops too. The smallest is
// first.
std::vector<std::vector<size_t>> loops_in(std::span<const Instruction> function);

}  // namespace pond
