// From marked assembly to the instructions of each asm statement, with the real assembler expanding its
// macros.
//
// The compiler's choice of registers hides faults: a stray write to %eax looks declared when an output
// happens to live there. So the assembly is built twice, with each operand in a different register each time.
// A register that is the same in both was named by the author, and a pair that differs tells which operand it
// is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/asm_statements.hpp"
#include "judge_sim/build/toolchain.hpp"
#include "judge_sim/build/x86.hpp"

namespace pond {

// What an operand of an instruction stands for.
struct AsmPlace {
  enum class Kind { other, named_register, operand, memory };

  Kind kind = Kind::other;
  std::string name{};  // of a named register, as Register::whole gives it
  size_t operand = 0;  // its index in the statement, be it in a register or in memory

  auto operator<=>(const AsmPlace&) const = default;
};

// An operand of an instruction, and what it stands for.
struct AsmArgument : x86::Operand {
  AsmPlace place{};
  std::vector<AsmPlace> address{};  // the registers that it is made of
};

// One instruction, as each of the two builds has it.
struct AsmStep {
  Instruction first;
  Instruction second;
  x86::Operation operation{};
  std::vector<AsmArgument> arguments{};

  bool writes(const AsmPlace& place) const;
  std::vector<AsmPlace> needs() const;  // what it reads, and what it finds its way to memory by
};

// Where the compiler put an operand in one copy of a statement.
struct AsmChoice {
  bool in_memory = false;
  std::vector<x86::Register> registers{};  // its own, or those of its address
};

// One copy of a statement: templates and inlining make several.
struct AsmBlock {
  size_t statement = 0;
  bool in_function = false;
  bool red_zone_in_use = false;      // its function keeps data below the stack pointer
  std::string unreadable{};          // why `steps` may not be all that it runs
  std::vector<AsmStep> steps{};      // without padding
  std::vector<AsmChoice> choices{};  // for each operand
};

// An assembler's refusal is a ToolError.
std::vector<AsmBlock> expand_asm_blocks(const Toolchain& toolchain, std::string_view marked_assembly,
                                        const std::vector<AsmStatement>& statements);

// The instruction with the statement's own names for its operands.
std::string as_written(const AsmStep& step, const AsmStatement& statement);

}  // namespace pond
