#include "judge_sim/build/instruction_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "judge_sim/build/x86.hpp"
#include "judge_sim/harness/protocol.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// The extensions that a profile lists, by Zydis's name in lower case, which is also the kernel's but for a
// few.
constexpr std::string_view listed_extensions =
    "aes amx_tile avx avx2 avx_vnni bmi1 bmi2 clflushopt clwb clzero f16c fma fma4 gfni pclmulqdq pku rdpid "
    "rdpru "
    "rtm serialize sse4a tbm vaes vpclmulqdq waitpkg xop";
constexpr std::pair<std::string_view, std::string_view> renamed_extensions[] = {
    {"ADOX_ADCX", "adx"}, {"AMX_", "amx_tile"},   {"AVX2GATHER", "avx2"}, {"AVX512", "avx512f"},
    {"AVXAES", "aes"},    {"MONITORX", "mwaitx"}, {"SHA", "sha_ni"}};

// Those that are newer than Zydis 4.0, by the start of objdump's mnemonic.
constexpr std::pair<std::string_view, std::string_view> newer_extensions[] = {{"vpdp", "avx_vnni"},
                                                                              {"vpmadd52", "avx_ifma"},
                                                                              {"vbcstne", "avx_ne_convert"},
                                                                              {"vcvtne", "avx_ne_convert"},
                                                                              {"tdp", "amx_tile"},
                                                                              {"vsha512", "sha512"},
                                                                              {"vsm3", "sm3"},
                                                                              {"vsm4", "sm4"}};

bool is_undecoded(const Instruction& instruction) {
  return instruction.text.find("(bad)") != std::string::npos || instruction.text.starts_with(".byte");
}

// Where in the file an instruction's jump, or its operand relative to %rip, leads. What the linker has yet to
// fill in seems to lead to the next instruction, and is left out.
std::optional<uint64_t> place_named_by(const Instruction& instruction) {
  auto address = x86::jump_target(instruction);
  if (const size_t remark = instruction.text.find("# "); remark != std::string::npos)
    address = parse_number<uint64_t>(words_of(std::string_view(instruction.text).substr(remark)).at(1), 16);
  if (!address || *address == instruction.address + instruction.bytes.size()) return std::nullopt;
  return *address - instruction.address + instruction.file_offset;
}

// Assembly may put tables among the code, and their bytes may read as any instruction. What the code neither
// runs into nor jumps to is taken for a table if an instruction reads it, or if it lies outside every
// function and does not end as code does.
class TableFinder {
 public:
  explicit TableFinder(std::span<const Instruction> code) : code_(code) {
    std::set<std::string_view> with_computed_jumps;
    for (const Instruction& instruction : code)
      if (instruction.mnemonic() == "jmp" && !x86::jump_target(instruction))
        with_computed_jumps.insert(instruction.function);
    for (const Instruction& instruction : code) {
      const auto place = place_named_by(instruction);
      if (!place) continue;
      const bool may_be_label =
          instruction.mnemonic() == "lea" &&
          (with_computed_jumps.contains(instruction.function) || !lies_in_function(*place));
      if (x86::jump_target(instruction))
        jumped_to_.insert(*place);
      else if (!may_be_label)
        read_.insert(*place);
    }
  }

  std::vector<bool> in_tables() const {
    std::vector<bool> marks;
    marks.reserve(code_.size());
    std::set<uint64_t> reached;
    bool in_table = false, runs_on = false;
    for (size_t i = 0; i < code_.size(); ++i) {
      const Instruction& instruction = code_[i];
      const bool is_named = i == 0 || instruction.function != code_[i - 1].function;
      if (reached.contains(instruction.file_offset) || (is_named && instruction.in_function))
        in_table = false;
      else if (is_named ? !(runs_on && jumped_to_.contains(instruction.file_offset)) : !runs_on && !in_table)
        in_table = read_.contains(instruction.file_offset) ||
                   (!instruction.in_function && !x86::is_padding(instruction) && !ends_as_code(i));
      marks.push_back(in_table);
      if (in_table || !x86::is_padding(instruction)) runs_on = !in_table && !x86::ends_flow(instruction);
      if (const auto place = place_named_by(instruction); place && !in_table && x86::jump_target(instruction))
        reached.insert(*place);
    }
    return marks;
  }

 private:
  // Outside functions, only the look of it tells a table from a routine whose address is taken.
  bool lies_in_function(uint64_t place) const {
    const auto found = std::ranges::find(code_, place, &Instruction::file_offset);
    return found != code_.end() && found->in_function;
  }

  bool ends_as_code(size_t start) const {
    for (size_t i = start; i < code_.size() && !code_[i].in_function && !is_undecoded(code_[i]); ++i) {
      if (i > start && code_[i].function != code_[i - 1].function &&
          !jumped_to_.contains(code_[i].file_offset))
        break;
      if (x86::ends_flow(code_[i])) return true;
    }
    return false;
  }

  std::span<const Instruction> code_;
  std::set<uint64_t> jumped_to_;
  std::set<uint64_t> read_;
};

}  // namespace

std::string_view extension_of(const Instruction& instruction) {
  const auto operation = x86::decode(instruction);
  if (!operation) {
    if (instruction.bytes.starts_with('\x62')) return "avx512f";  // any EVEX encoding
    for (const auto& [stem, name] : newer_extensions)
      if (instruction.mnemonic().starts_with(stem)) return name;
    return instruction.bytes.starts_with('\xC4') ? "an unknown extension" : "";  // any other VEX encoding
  }
  if (operation->name == "tzcnt")
    return {};  // compilers write it for any CPU, since older ones run it as bsf
  if (operation->extension == "MOVDIR") return operation->name;
  for (const auto& [stem, name] : renamed_extensions)
    if (operation->extension.starts_with(stem)) return name;
  static const auto listed = words_of(listed_extensions);
  const auto found = std::ranges::find(listed, lower(operation->extension));
  return found == listed.end() ? "" : *found;
}

Traps plant_traps(std::string& object, const std::vector<Instruction>& code,
                  const std::vector<std::string>& features) {
  constexpr size_t trap_size = 3;  // no such instruction is shorter, and the linker's fields start later
  const std::vector<bool> in_table = TableFinder(code).in_tables();
  Traps traps;
  for (size_t i = 0; i < code.size(); ++i) {
    const Instruction& instruction = code[i];
    const std::string_view extension = in_table[i] ? "" : extension_of(instruction);
    if (extension.empty() || std::ranges::count(features, extension) > 0) continue;
    const std::string name = fmt::format("{} ({})", instruction.mnemonic(), extension);
    const size_t tag = std::ranges::find(traps.names, name) - traps.names.begin();
    if (tag == traps.names.size()) traps.names.push_back(name);
    traps.overwritten += instruction.bytes;
    const char trap[trap_size] = {'\xCC', static_cast<char>(tag), static_cast<char>(tag >> 8)};
    object.replace(instruction.file_offset, trap_size, trap, trap_size);
  }
  return traps;
}

void mark_system_calls(std::string& object, const std::vector<Instruction>& code) {
  const std::vector<bool> in_table = TableFinder(code).in_tables();
  for (size_t i = 0; i < code.size(); ++i)
    if (!in_table[i] && code[i].bytes == "\x0F\x05")
      object.replace(code[i].file_offset, 2, protocol::marked_system_call);
}

}  // namespace pond
