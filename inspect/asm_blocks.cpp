#include "inspect/asm_blocks.hpp"

#include <algorithm>
#include <array>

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
  if (instruction.mnemonic() != "movabs" || instruction.bytes.size() != 10 ||
      !instruction.bytes.ends_with(tag))
    return std::nullopt;
  return x86::decode(instruction).value().operands.at(1).number & UINT32_MAX;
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

std::vector<AsmChoice> pinned_choices(const AsmStatement& statement) {
  std::vector<AsmChoice> choices(statement.operands.size());
  for (size_t i = 0; i < choices.size(); ++i)
    for (const auto& name : statement.operands[i].pinned)
      choices[i].registers.push_back(*x86::parse_register(name));
  return choices;
}

// What the stand-ins replace goes to `choices`.
std::string with_stand_ins(std::string_view text, const AsmStatement& statement, int build,
                           std::vector<AsmChoice>& choices) {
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
    AsmChoice& choice = choices.at(index) = {in_memory};
    for (const auto name : split(chosen, '%'))
      if (const auto held = x86::parse_register(name)) choice.registers.push_back(*held);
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
    else if (current < count && !x86::is_padding(instruction))
      blocks[current].push_back(std::move(instruction));
  }
  return blocks;
}

bool have_one_shape(const Instruction& first, const Instruction& second) {
  const auto a = x86::decode(first), b = x86::decode(second);
  return a && b ? a->name == b->name && std::ranges::equal(a->operands, b->operands, {}, &x86::Operand::kind,
                                                           &x86::Operand::kind)
                : !a && !b;
}

// `first` and `second` are the same register of a step in its two builds.
AsmPlace register_place(const x86::Register& first, const x86::Register& second) {
  if (first.number == second.number) return {AsmPlace::Kind::named_register, first.whole()};
  for (int operand = 0; operand < stand_in_count * (stand_in_count - 1); ++operand)
    if (stand_in_for(operand, first.file, 0) == first.number &&
        stand_in_for(operand, first.file, 1) == second.number)
      return {.kind = AsmPlace::Kind::operand, .operand = static_cast<size_t>(operand)};
  return {};
}

AsmArgument argument_of(const x86::Operand& first, const x86::Operand& second) {
  using Kind = x86::Operand::Kind;
  AsmArgument argument{first};
  if (first.kind == Kind::in_register) argument.place = register_place(*first.base, *second.base);
  if (first.kind == Kind::in_register || first.kind == Kind::constant) return argument;
  if (first.is_at(*x86::parse_register("rax")) && first.number >= memory_stand_ins) {
    argument.place = {
        .kind = AsmPlace::Kind::operand,
        .operand = static_cast<size_t>((first.number - memory_stand_ins) / memory_stand_in_size)};
    return argument;
  }
  if (first.kind == Kind::in_memory) argument.place.kind = AsmPlace::Kind::memory;
  if (first.base && second.base) argument.address.push_back(register_place(*first.base, *second.base));
  if (first.index && second.index) argument.address.push_back(register_place(*first.index, *second.index));
  return argument;
}

AsmStep step_of(const Instruction& first, const Instruction& second) {
  const x86::Operation unknown{.is_opaque = true};
  AsmStep step{first, second, x86::decode(first).value_or(unknown)};
  const x86::Operation again = x86::decode(second).value_or(unknown);
  for (size_t i = 0; i < again.operands.size(); ++i) {
    AsmArgument& argument =
        step.arguments.emplace_back(argument_of(step.operation.operands[i], again.operands[i]));
    argument.is_read |=
        again.operands[i].is_read;  // two operands may meet in one build, and look like `xor %r8, %r8`
  }
  return step;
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
    const AsmStatement& statement = statements.at(index);
    AsmBlock block{
        .statement = index, .in_function = function.in_function(), .choices = pinned_choices(statement)};
    for (const int build : {0, 1})
      builds[build] += block.in_function ? fence(opening_tag, blocks.size()) +
                                               with_stand_ins(text, statement, build, block.choices) +
                                               fence(closing_tag, blocks.size())
                                         : std::string(text);
    blocks.push_back(std::move(block));
    for (const char* directive : {".section", ".pushsection", ".subsection"})
      if (text.find(directive) != std::string_view::npos)
        blocks.back().unreadable = "what it puts in another section";
  }

  const auto first = assemble_blocks(toolchain, builds[0], blocks.size());
  const auto second = assemble_blocks(toolchain, builds[1], blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (std::ranges::equal(first[i], second[i], have_one_shape))
      for (size_t k = 0; k < first[i].size(); ++k)
        blocks[i].steps.push_back(step_of(first[i][k], second[i][k]));
    else
      blocks[i].unreadable = "its instructions, which depend on the registers that its operands get";
  }
  return blocks;
}

bool AsmStep::writes(const AsmPlace& place) const {
  return std::ranges::any_of(
      arguments, [&](const AsmArgument& argument) { return argument.is_written && argument.place == place; });
}

std::vector<AsmPlace> AsmStep::needs() const {
  std::vector<AsmPlace> places;
  for (const AsmArgument& argument : arguments) {
    if (argument.is_read || argument.kind != x86::Operand::Kind::in_register)
      places.push_back(argument.place);
    places.insert(places.end(), argument.address.begin(), argument.address.end());
  }
  return places;
}

std::string as_written(const AsmStep& step, const AsmStatement& statement) {
  if (step.first.mnemonic() == "call" || x86::jump_target(step.first))
    return std::string(step.first.mnemonic());
  const auto name_of = [&](const AsmPlace& place) {
    const bool known = place.kind == AsmPlace::Kind::operand && place.operand < statement.operands.size();
    return known ? statement.operands[place.operand].name : std::string();
  };
  const std::string first = x86::plain_text(step.first), second = x86::plain_text(step.second);
  const auto ours = split(first, '%'), theirs = split(second, '%');
  std::string text(ours[0]);
  for (size_t i = 1; i < std::min(ours.size(), theirs.size()); ++i) {
    const auto a = x86::parse_register(ours[i]), b = x86::parse_register(theirs[i]);
    const std::string name = a && b ? name_of(register_place(*a, *b)) : "";
    text += name.empty() ? "%" + std::string(ours[i]) : name + std::string(ours[i].substr(a->name().size()));
  }
  for (const AsmArgument& argument : step.arguments) {
    const std::string stand_in = fmt::format("{:#x}(%rax)", argument.number), name = name_of(argument.place);
    if (const size_t at = text.find(stand_in); at != std::string::npos && argument.number >= memory_stand_ins)
      text.replace(at, stand_in.size(), name);
  }
  std::string spaced;
  for (bool in_address = false; const char letter : text) {
    in_address = letter == '(' || (in_address && letter != ')');
    spaced += letter == ',' && !in_address ? ", " : std::string(1, letter);
  }
  return spaced;
}

}  // namespace pond
