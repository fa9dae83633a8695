// The asm statements of a preprocessed source, and what each declares.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/build/binutils.hpp"

namespace pond {

struct AsmOperand {
  std::string name;  // as the template can write it: "%[sum]" or "%2"
  std::string constraint;
  std::string expression;
  bool is_output = false;
  bool has_value = false;     // at the start: it is an input, a "+" output, or one that an input is tied to
  bool is_mentioned = false;  // in the template
  std::vector<std::string> pinned;  // the registers that "a", "D" or a register variable holds it to

  bool may_be_memory() const { return constraint.find_first_of("moVgX") != std::string::npos; }
  bool must_be_memory() const { return constraint.find_first_not_of("=+&%,moV<>") == std::string::npos; }
};

struct AsmStatement {
  SourceLine place;
  std::vector<AsmOperand> operands;
  std::set<std::string> clobbers;  // "memory", and registers as Register::whole names them
};

// Bytes that the compiler copies from a template into its assembly, and writes nowhere else.
namespace asm_mark {
constexpr char statement = '\1';  // its index and ':', then its text, then `statement` again
constexpr char operand = '\2';  // its index and ':', then what the compiler put for it, then `operand` again
}  // namespace asm_mark

struct MarkedSource {
  std::vector<AsmStatement> statements;
  std::string text;  // the source, with those marks in every template
};

// Statements with an empty template, and those of system headers, are left alone.
MarkedSource mark_asm_statements(std::string_view preprocessed);

// For a source that has not been preprocessed. It costs one pass over the text.
bool mentions_asm(std::string_view source);

}  // namespace pond
