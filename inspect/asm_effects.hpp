// What a block of assembly leaves changed, and what it takes for granted. Values are followed from top to
// bottom, as if every instruction ran once; whether one step can come after another goes by the jumps.
#pragma once

#include <map>
#include <vector>

#include "inspect/asm_blocks.hpp"

namespace pond {

// The steps point into the block.
struct AsmEffects {
  // Each place with the first step that writes it. A register that is saved and put back, by push and pop,
  // mov or xchg, is not here. All memory that is no operand counts as one place.
  std::map<AsmPlace, const AsmStep*> changed;
  // Each register whose value from before the block is used, with the first step that reads it. To save a
  // value is not to use it, but to leave it in an operand is.
  std::map<AsmPlace, const AsmStep*> inherited;
  const AsmStep* inherited_flags = nullptr;
  const AsmStep* pointer_read = nullptr;    // the first from memory that is no operand, label or stack slot
  const AsmStep* red_zone_write = nullptr;  // the first within 128 bytes below the stack pointer that it got
  std::vector<const AsmStep*> opaque;       // those whose writes are unknown
};

AsmEffects effects_of(const AsmBlock& block);

// The steps that may run after one that writes `place`, in the order of the block.
std::vector<const AsmStep*> steps_after_write(const AsmBlock& block, const AsmPlace& place);

}  // namespace pond
