#include "judge_sim/inspect/asm_blocks.hpp"

#include <algorithm>
#include <array>

#include "judge_sim/inspect/x86.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Operands take turns at seven registers: r8 to r14, xmm8 to xmm14, or k1 to k7. No instruction writes these
// implicitly or has a short form for them. That gives 42 pairs, and a statement has 30 operands at most.
constexpr int stand_in_count = 7;

int first_stand_in(x86::Register::File file) {
  return file == x86::Register::File::mask || file == x86::Register::File::mmx ? 1 : 8;
}

int stand_in_for(int operand, x86::Register::File file, int build) {
  return first_stand_in(file) + (operand + build * (1 + operand / stand_in_count)) % stand_in_count;
}

// An operand in memory is known by its displacement, to which a template may add a little.
constexpr int64_t memory_stand_ins = 0x7a000000;
constexpr int64_t memory_stand_in_size = 0x100000;

// Blocks lie between two `movabs` instructions, whose constants hold a tag and the block's index.
constexpr std::string_view opening_tag = "pnd<";
constexpr std::string_view closing_tag = "pnd>";

std::string fence(std::string_view tag, size_t block) {
  // The nops bring the disassembler back into step after any data.
  return fmt::format("\n.fill 15,1,0x90\n.byte 0x48,0xb8\n.long {}\n.ascii \"{}\"\n", block, tag);
}

std::optional<size_t> fenced_block(const Instruction& instruction, std::string_view tag) {
  if (instruction.bytes.size() != 10 || !instruction.bytes.ends_with(tag)) return std::nullopt;
  return x86::displacement_of(x86::operands_of(instruction).at(0)) & UINT32_MAX;
}

// "12:text", as both kinds of mark have it.
std::pair<size_t, std::string_view> index_and_text(std::string_view marked) {
  const size_t colon = marked.find(':');
  return {parse_number<size_t>(marked.substr(0, colon)).value_or(SIZE_MAX), marked.substr(colon + 1)};
}

std::string with_registers_changed(std::string_view text, const auto& change) {
  std::string result;
  for (size_t percent; (percent = text.find('%')) != std::string_view::npos;) {
    result += text.substr(0, percent + 1);
    text.remove_prefix(percent + 1);
    if (const auto found = text.starts_with('%') ? std::nullopt : x86::parse_register(text)) {
      result += change(*found).name();
      text.remove_prefix(found->name().size());
    }
  }
  return result.append(text);
}

std::string with_stand_ins(std::string_view text, const AsmStatement& statement, int build) {
  std::string result;
  bool is_operand = true;
  for (const auto part : split(text, asm_mark::operand)) {
    is_operand = !is_operand;
    if (!is_operand) {
      result += part;
      continue;
    }
    const auto [index, chosen] = index_and_text(part);
    const AsmOperand& operand = statement.operands.at(index);
    const bool in_memory = operand.may_be_memory() &&
                           (operand.must_be_memory() || chosen.find_first_of("(:") != std::string_view::npos);
    if (in_memory) {
      result += fmt::format("{}+{}(%rax)", chosen.starts_with('*') ? "*" : "",
                            memory_stand_ins + index * memory_stand_in_size + memory_stand_in_size / 2);
    } else {
      result += with_registers_changed(chosen, [&, number = static_cast<int>(index)](x86::Register held) {
        if (operand.pinned.empty()) held.number = stand_in_for(number, held.file, build);
        return held;
      });
    }
  }
  // This spells %ah as %al, since no instruction can name %ah beside a stand-in.
  return with_registers_changed(result, [](x86::Register named) { return named; });
}

bool addresses_red_zone(std::string_view line) {
  const size_t base = line.find("(%rsp");
  return base != std::string_view::npos && line[line.find_last_of(" \t,", base) + 1] == '-';
}

// Follows the compiler's own lines, to learn about the function that each block is in.
struct FunctionTracker {
  void read(std::string_view lines, std::vector<AsmBlock>& blocks) {
    for (const auto line : lines_of(lines)) {
      uses_red_zone = uses_red_zone || addresses_red_zone(line);
      if (trim(line) == ".cfi_startproc") *this = {blocks.size()};
      if (trim(line) != ".cfi_endproc") continue;
      for (size_t i = first_block; i < blocks.size(); ++i) blocks[i].red_zone_in_use = uses_red_zone;
      *this = {};
    }
  }

  bool in_function() const { return first_block != SIZE_MAX; }

  size_t first_block = SIZE_MAX;
  bool uses_red_zone = false;
};

// The instructions of each block.
std::vector<std::vector<Instruction>> assemble_blocks(const Toolchain& toolchain, const std::string& assembly,
                                                      size_t count) {
  const Compiled object = toolchain.run({{"-c", "-x", "assembler", "source"}, assembly});
  if (!object.entry) throw ToolError("the assembler refused it: {}", shortened(trim(object.messages), 300));
  std::vector<std::vector<Instruction>> blocks(count);
  size_t current = count;
  for (auto& instruction : disassemble(object.file(), {"--disassemble-zeroes"})) {
    if (const auto opened = fenced_block(instruction, opening_tag))
      current = *opened;
    else if (fenced_block(instruction, closing_tag))
      current = count;
    else if (current < count && !x86::is_padding(instruction) && !instruction.mnemonic().starts_with('j'))
      blocks[current].push_back(std::move(instruction));
  }
  return blocks;
}

bool have_one_shape(const Instruction& first, const Instruction& second) {
  return first.mnemonic() == second.mnemonic() &&
         x86::operands_of(first).size() == x86::operands_of(second).size();
}

}  // namespace

std::vector<AsmBlock> expand_asm_blocks(const Toolchain& toolchain, std::string_view marked_assembly,
                                        const std::vector<AsmStatement>& statements) {
  std::vector<AsmBlock> blocks;
  std::array<std::string, 2> builds;
  FunctionTracker function;
  bool is_block = true;
  for (const auto part : split(marked_assembly, asm_mark::statement)) {
    is_block = !is_block;
    if (!is_block) {
      function.read(part, blocks);
      for (auto& build : builds) build += part;
      continue;
    }
    const auto [index, text] = index_and_text(part);
    for (const int build : {0, 1})
      builds[build] += function.in_function() ? fence(opening_tag, blocks.size()) +
                                                    with_stand_ins(text, statements.at(index), build) +
                                                    fence(closing_tag, blocks.size())
                                              : std::string(text);
    blocks.push_back({index, function.in_function()});
    for (const char* directive : {".section", ".pushsection", ".subsection"})
      if (text.find(directive) != std::string_view::npos)
        blocks.back().unreadable = "what it puts in another section";
  }

  const auto first = assemble_blocks(toolchain, builds[0], blocks.size());
  const auto second = assemble_blocks(toolchain, builds[1], blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (std::ranges::equal(first[i], second[i], have_one_shape))
      for (size_t k = 0; k < first[i].size(); ++k) blocks[i].steps.push_back({first[i][k], second[i][k]});
    else
      blocks[i].unreadable = "its instructions, which depend on the registers that its operands get";
  }
  return blocks;
}

AsmPlace place_of(std::string_view first, std::string_view second) {
  if (x86::is_memory(first)) {
    const int64_t offset = x86::displacement_of(first) - memory_stand_ins;
    if (offset < 0 || first.find("(%rax)") == std::string_view::npos) return {AsmPlace::Kind::memory};
    return {.kind = AsmPlace::Kind::operand, .operand = static_cast<size_t>(offset / memory_stand_in_size)};
  }
  const auto a = x86::parse_register(first), b = x86::parse_register(second);
  if (!a || !b) return {};
  if (a->number == b->number) return {AsmPlace::Kind::named_register, a->whole()};
  for (int operand = 0; operand < stand_in_count * (stand_in_count - 1); ++operand)
    if (stand_in_for(operand, a->file, 0) == a->number && stand_in_for(operand, a->file, 1) == b->number)
      return {.kind = AsmPlace::Kind::operand, .operand = static_cast<size_t>(operand)};
  return {};
}

std::string as_written(const AsmStep& step, const AsmStatement& statement) {
  const std::string first = x86::plain_text(step.first);
  const auto name_of = [&](std::string_view a, std::string_view b) {
    const AsmPlace place = place_of(a, b);
    const bool known = place.kind == AsmPlace::Kind::operand && place.operand < statement.operands.size();
    return known ? statement.operands[place.operand].name : std::string();
  };
  const auto ours = x86::operands_of(step.first), theirs = x86::operands_of(step.second);
  if (ours.empty() || step.first.mnemonic() == "call") return std::string(step.first.mnemonic());
  std::vector<std::string> operands;
  for (size_t i = 0; i < ours.size(); ++i) {
    operands.push_back(x86::is_memory(ours[i]) ? name_of(ours[i], theirs[i]) : "");
    if (!operands.back().empty()) continue;
    const auto a = split(ours[i], '%'), b = split(theirs[i], '%');
    operands.back() = a[0];
    for (size_t k = 1; k < std::min(a.size(), b.size()); ++k) {
      const std::string name = name_of(a[k], b[k]);
      operands.back() += name.empty()
                             ? "%" + std::string(a[k])
                             : name + std::string(a[k].substr(x86::parse_register(a[k])->name().size()));
    }
  }
  return first.substr(0, first.rfind(' ') + 1) + join(operands, ", ");
}

}  // namespace pond
