// What a block of assembly leaves changed. It is read from top to bottom, as if every instruction ran once.
#pragma once

#include <map>
#include <vector>

#include "judge_sim/inspect/asm_blocks.hpp"

namespace pond {

// The steps point into the block.
struct AsmEffects {
  // Each place with the first step that writes it. A register that is saved and put back, by push and pop,
  // mov or xchg, is not here. All memory that is no operand counts as one place.
  std::map<AsmPlace, const AsmStep*> changed;
  const AsmStep* red_zone_write = nullptr;  // the first within 128 bytes below the stack pointer that it got
  std::vector<const AsmStep*> opaque;       // those whose writes are unknown
};

AsmEffects effects_of(const AsmBlock& block);

}  // namespace pond
