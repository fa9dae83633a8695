// What an x86-64 instruction reads and writes. Zydis decodes its bytes; objdump's text is what people see.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/build/binutils.hpp"

namespace pond::x86 {

// "al", "%eax" and "rax" are parts of one register, and so are "xmm3" and "ymm3".
struct Register {
  enum class File { general, vector, mask, mmx };

  File file = File::general;
  int number = 0;
  int bytes = 8;

  std::string name() const;   // without '%'
  std::string whole() const;  // the same for every part: "rax", "xmm3"

  bool overlaps(const Register& other) const { return file == other.file && number == other.number; }
  bool operator==(const Register&) const = default;
};

constexpr Register rsp{.number = 4};
constexpr Register rbp{.number = 5};

// The register that `text` starts with; the '%' is optional.
std::optional<Register> parse_register(std::string_view text);

struct Operand {
  enum class Kind { in_register, in_memory, address, constant };  // lea and prefetches take an address

  Kind kind = Kind::constant;
  bool is_read = false;  // the result depends on it, which it does not in `xor %eax, %eax`
  bool is_written = false;
  std::optional<Register> base{};  // the register itself, or the base of the address
  std::optional<Register> index{};
  int64_t number = 0;  // the constant, or the displacement
  int bytes = 0;
  int elements = 1;

  bool is_at(const Register& pointer) const { return kind != Kind::in_register && base == pointer && !index; }
};

struct Operation {
  std::string_view name;       // Intel's, which has no suffix for the size
  std::string_view extension;  // Zydis's name for it
  // The destination first, and the implicit ones last. The stack's part in a push, pop or call is left out.
  std::vector<Operand> operands{};
  bool reads_flags = false;
  bool writes_flags = false;
  bool is_opaque = false;  // it does more than its operands say, as a call does

  bool uses_vector_registers() const;

  // The width at which it computes on several elements, or moves them to or from an array. It is 0 for what
  // scalar code does with vector registers too, such as copying one, or clearing a sign.
  int packed_bytes() const;
};

// Unset for bytes that Zydis does not know.
std::optional<Operation> decode(const Instruction& instruction);

// Where a direct jump leads.
std::optional<uint64_t> jump_target(const Instruction& instruction);

// Whether the next instruction never follows it.
bool ends_flow(const Instruction& instruction);

bool is_padding(const Instruction& instruction);

// Its text with single spaces, and without objdump's remarks.
std::string plain_text(const Instruction& instruction);

}  // namespace pond::x86
