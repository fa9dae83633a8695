#include "judge_sim/inspect/x86.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "support/text.hpp"

namespace pond::x86 {
namespace {

constexpr std::string_view legacy_names[8][4] = {{"al", "ax", "eax", "rax"},  {"cl", "cx", "ecx", "rcx"},
                                                 {"dl", "dx", "edx", "rdx"},  {"bl", "bx", "ebx", "rbx"},
                                                 {"spl", "sp", "esp", "rsp"}, {"bpl", "bp", "ebp", "rbp"},
                                                 {"sil", "si", "esi", "rsi"}, {"dil", "di", "edi", "rdi"}};

// Most instructions write their last operand and nothing else. These are the others.
struct Exception {
  std::string_view mnemonics;
  std::string_view implicit;
  bool writes_last = false;
};

constexpr Exception exceptions[] = {
    {"cmp test bt push pushf popf nop pause lfence mfence sfence serialize clc stc cmc cld std sahf emms ud2 "
     "int3 endbr64 clflush clflushopt clwb cldemote ldmxcsr vldmxcsr comiss comisd ucomiss ucomisd vcomiss "
     "vcomisd vucomiss vucomisd ptest vptest vtestps vtestpd kortest kortestd ktest ktestd xend xtest",
     ""},
    {"cbtw cwtl cltq lahf xlat", "%rax"},
    {"cwtd cltd cqto", "%rdx"},
    {"rdtsc rdpmc rdpru rdpkru xgetbv", "%rax %rdx"},
    {"rdtscp", "%rax %rcx %rdx"},
    {"cpuid", "%rax %rbx %rcx %rdx"},
    {"syscall", "%rax %rcx %r11"},
    {"loop loope loopne pcmpestri pcmpistri vpcmpestri vpcmpistri", "%rcx"},
    {"pcmpestrm pcmpistrm vpcmpestrm vpcmpistrm", "%xmm0"},
    {"maskmovq maskmovdqu vmaskmovdqu", "(%rdi)"},
    {"cmpxchg", "%rax", true},
    {"cmpxchg8b cmpxchg16b", "%rax %rdx", true},
    {"movs", "%rsi %rdi", true},
    {"stos", "%rdi", true},
    {"lods", "%rsi", true},
    {"cmps", "%rsi %rdi"},
    {"scas", "%rdi"},
    {"vzeroupper vzeroall",
     "%ymm0 %ymm1 %ymm2 %ymm3 %ymm4 %ymm5 %ymm6 %ymm7 %ymm8 %ymm9 %ymm10 %ymm11 %ymm12 %ymm13 %ymm14 %ymm15"},
};

constexpr std::string_view opaque_mnemonics =
    "call lcall ljmp ret lret int enter leave xrstor xrstor64 xbegin in ins out outs (bad) .byte";

std::string_view without_remarks(std::string_view text) { return text.substr(0, text.find_first_of("#<")); }

// One-operand multiplication and division, whose 8-bit forms keep to %ax.
std::vector<std::string_view> written_by_wide_arithmetic(std::string_view mnemonic,
                                                         std::string_view operand) {
  const auto source = parse_register(operand);
  if (source ? source->bytes == 1 : mnemonic.ends_with('b')) return {"%rax"};
  return {"%rax", "%rdx"};
}

}  // namespace

std::string Register::name() const {
  if (file == File::mask) return fmt::format("k{}", number);
  if (file == File::mmx) return fmt::format("mm{}", number);
  if (file == File::vector) return fmt::format("{}mm{}", "xyz"[bytes / 32], number);
  constexpr const char* suffixes[] = {"b", "w", "d", ""};
  const int size = std::countr_zero(static_cast<unsigned>(bytes));
  return number < 8 ? std::string(legacy_names[number][size]) : fmt::format("r{}{}", number, suffixes[size]);
}

std::string Register::whole() const { return Register{file, number, file == File::vector ? 16 : 8}.name(); }

std::optional<Register> parse_register(std::string_view text) {
  static const auto known = [] {
    std::map<std::string, Register, std::less<>> names;
    const auto add = [&](Register::File file, int count, int least_bytes, int most_bytes) {
      for (int number = 0; number < count; ++number)
        for (Register part{file, number, least_bytes}; part.bytes <= most_bytes; part.bytes *= 2)
          names[part.name()] = part;
    };
    add(Register::File::general, 16, 1, 8);
    add(Register::File::vector, 32, 16, 64);
    add(Register::File::mask, 8, 8, 8);
    add(Register::File::mmx, 8, 8, 8);
    for (const char letter : {'a', 'b', 'c', 'd'}) names[{letter, 'h'}] = names[{letter, 'l'}];
    return names;
  }();
  if (text.starts_with('%')) text.remove_prefix(1);
  const auto found =
      known.find(text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789")));
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> operands_of(const Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic();
  if (mnemonic.empty()) return {};
  const size_t end = mnemonic.data() - instruction.text.data() + mnemonic.size();
  const std::string_view text = trim(without_remarks(std::string_view(instruction.text).substr(end)));
  std::vector<std::string_view> operands;
  bool in_address = false;
  for (size_t start = 0, i = 0; start < text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && !in_address)) {
      operands.push_back(text.substr(start, i - start));
      start = i + 1;
    } else if (text[i] == '(' || text[i] == ')') {
      in_address = text[i] == '(';
    }
  }
  return operands;
}

bool is_memory(std::string_view operand) {
  if (operand.starts_with('%')) return operand.find(':') != std::string_view::npos;
  return operand.starts_with('(') || operand.starts_with('-') || operand.starts_with("0x");
}

int64_t displacement_of(std::string_view operand) {
  const size_t prefix = operand.find("0x");
  if (prefix == std::string_view::npos) return 0;
  const auto digits = operand.substr(prefix + 2);
  const uint64_t size = parse_number<uint64_t>(digits.substr(0, digits.find_first_of("({")), 16).value_or(0);
  return static_cast<int64_t>(prefix > 0 && operand[prefix - 1] == '-' ? -size : size);
}

std::optional<uint64_t> jump_target(const Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic();
  if (!mnemonic.starts_with('j') && !mnemonic.starts_with("loop")) return std::nullopt;
  const auto operands = operands_of(instruction);
  return operands.empty() ? std::nullopt : parse_number<uint64_t>(operands[0], 16);
}

bool is_padding(const Instruction& instruction) {
  return instruction.mnemonic().starts_with("nop") || instruction.bytes == "\x66\x90";
}

bool is_one_of(std::string_view mnemonic, std::string_view names) {
  const bool suffixed = mnemonic.size() > 1 && mnemonic.find_last_of("bwlq") == mnemonic.size() - 1;
  return std::ranges::any_of(words_of(names), [&](std::string_view name) {
    return name == mnemonic || (suffixed && name == mnemonic.substr(0, mnemonic.size() - 1));
  });
}

std::optional<std::vector<std::string_view>> written_by(const Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic();
  const auto operands = operands_of(instruction);
  std::vector<std::string_view> written;
  if (mnemonic.empty() || mnemonic.starts_with('j') || mnemonic.starts_with("prefetch")) return written;
  const bool is_x87 = mnemonic.starts_with('f');
  if (is_x87 || is_one_of(mnemonic, opaque_mnemonics)) return std::nullopt;
  if (operands.size() == 1 && is_one_of(mnemonic, "mul imul div idiv"))
    return written_by_wide_arithmetic(mnemonic, operands[0]);

  const auto* const exception = std::ranges::find_if(
      exceptions, [&](const Exception& entry) { return is_one_of(mnemonic, entry.mnemonics); });
  if (exception != std::end(exceptions)) {
    written = words_of(exception->implicit);
    if (instruction.text.starts_with("rep") && is_one_of(mnemonic, "movs stos lods cmps scas"))
      written.emplace_back("%rcx");
    if (!exception->writes_last) return written;
  }
  if (operands.empty()) return std::nullopt;
  const std::string_view last = operands.back();
  written.push_back(last);
  if (operands.size() > 1 && is_one_of(mnemonic, "xchg xadd mulx")) written.push_back(operands.end()[-2]);
  // A gather or a scatter clears its mask: the first operand in AVX2, and {%k1} in AVX-512.
  if (mnemonic.find("gather") != std::string_view::npos || mnemonic.find("scatter") != std::string_view::npos)
    written.push_back(operands.size() == 3 ? operands[0] : last.substr(last.find('{') + 1));
  return written;
}

std::string plain_text(const Instruction& instruction) {
  const auto words = words_of(without_remarks(instruction.text));
  return join({words.begin(), words.end()}, " ");
}

}  // namespace pond::x86
