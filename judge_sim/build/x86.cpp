#include "judge_sim/build/x86.hpp"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <map>
#include <span>

#include "support/text.hpp"

namespace pond::x86 {
namespace {

constexpr ZydisMachineMode machine_mode = ZYDIS_MACHINE_MODE_LONG_64;

// Unset for the registers that compilers do not allocate: flags, segments, the x87 stack.
std::optional<Register> register_of(ZydisRegister id) {
  const int number = static_cast<unsigned char>(ZydisRegisterGetId(id));
  const int bytes = ZydisRegisterGetWidth(machine_mode, id) / 8;
  switch (ZydisRegisterGetClass(id)) {
    case ZYDIS_REGCLASS_GPR8:
      return Register{Register::File::general, number < 4 ? number : number - 4, bytes};
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64: return Register{Register::File::general, number, bytes};
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM: return Register{Register::File::vector, number, bytes};
    case ZYDIS_REGCLASS_MASK: return Register{Register::File::mask, number};
    case ZYDIS_REGCLASS_MMX: return Register{Register::File::mmx, number};
    default: return std::nullopt;
  }
}

const std::map<std::string_view, Register>& registers_by_name() {
  static const auto known = [] {
    std::map<std::string_view, Register> names;
    for (int number = 0; number <= ZYDIS_REGISTER_MAX_VALUE; ++number)
      if (const auto id = static_cast<ZydisRegister>(number); const auto found = register_of(id))
        names[ZydisRegisterGetString(id)] = *found;
    return names;
  }();
  return known;
}

// Whether the name, without the 'v' of its AVX form, starts with one of the words in `stems`.
bool has_stem(std::string_view name, std::string_view stems) {
  if (name.starts_with('v')) name.remove_prefix(1);
  return std::ranges::any_of(words_of(stems), [&](std::string_view stem) { return name.starts_with(stem); });
}

std::optional<Operand> operand_of(const ZydisDecodedOperand& decoded,
                                  const ZydisDecodedInstruction& instruction) {
  Operand operand{.is_read = (decoded.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
                  .is_written = (decoded.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0,
                  .bytes = decoded.size / 8,
                  .elements = decoded.element_count};
  if (decoded.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    operand.kind = Operand::Kind::in_register;
    operand.base = register_of(decoded.reg.value);
    const bool means_no_mask =
        decoded.encoding == ZYDIS_OPERAND_ENCODING_MASK && decoded.reg.value == ZYDIS_REGISTER_K0;
    if (!operand.base || means_no_mask) return std::nullopt;
  } else if (decoded.type == ZYDIS_OPERAND_TYPE_MEMORY) {
    const bool only_points =
        has_stem(ZydisMnemonicGetString(instruction.mnemonic), "lea nop prefetch clflush clwb cldemote");
    operand.kind = only_points ? Operand::Kind::address : Operand::Kind::in_memory;
    operand.base = register_of(decoded.mem.base);
    operand.index = register_of(decoded.mem.index);
    operand.number = decoded.mem.disp.value;
  } else {
    operand.number = decoded.imm.value.s;
  }
  if (decoded.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && operand.base == rsp) return std::nullopt;
  return operand;
}

// Zydis lists the reads that the manual lists. These are the ones that code does not rely on, and the one it
// lacks.
void correct_reads(Operation& operation) {
  std::vector<Operand*> sources;
  for (Operand& operand : operation.operands)
    if (operand.is_read && operand.kind != Operand::Kind::constant) sources.push_back(&operand);
  const auto is_same = [](const Operand& a, const Operand& b) {
    return a.kind == Operand::Kind::in_register && b.kind == a.kind && a.base->overlaps(*b.base);
  };
  const bool has_one_source = sources.size() > 1 && std::ranges::all_of(sources, [&](const Operand* source) {
                                return is_same(*source, *sources[0]);
                              });
  const bool is_constant =
      has_one_source &&
      has_stem(operation.name, "xor sub sbb pxor psub pandn andn pcmpeq pcmpgt kxor kxnor pternlog");
  // These fill a part of their destination, and nobody looks at the rest.
  const bool merges =
      has_stem(operation.name,
               "cvts sqrts rcps rsqrts rounds pinsr insert movl movh movss movsd gather pgather bsf bsr");
  for (Operand* source : sources)
    if (is_constant || (merges && is_same(*source, operation.operands[0]))) source->is_read = false;
  if (operation.name == "cpuid")
    for (Operand* source : sources) source->is_read = source->base->number == 0;  // most leaves ignore %ecx
  if (operation.name.starts_with("cmov")) operation.operands[0].is_read = true;
}

void add_unlisted_writes(Operation& operation) {
  const auto add = [&](const Register& written) {
    operation.operands.push_back({.kind = Operand::Kind::in_register, .is_written = true, .base = written});
  };
  constexpr int avx_registers = 16;
  if (operation.name == "syscall") add(*parse_register("rax"));
  if (has_stem(operation.name, "cmpsb cmpsw cmpsd cmpsq scas") && operation.extension != "SSE2" &&
      !operation.name.starts_with('v'))
    for (const Operand& operand : std::vector(operation.operands))
      if (operand.kind == Operand::Kind::in_memory) add(*operand.base);
  if (operation.name.starts_with("vzero"))
    for (int number = 0; number < avx_registers; ++number) add({Register::File::vector, number, 32});
}

}  // namespace

std::string Register::name() const {
  for (const auto& [text, part] : registers_by_name())
    if (part == *this && !text.ends_with('h')) return std::string(text);
  return {};
}

std::string Register::whole() const { return Register{file, number, file == File::vector ? 16 : 8}.name(); }

bool Operation::uses_vector_registers() const {
  return std::ranges::any_of(operands, [](const Operand& operand) {
    return operand.kind == Operand::Kind::in_register && operand.base->file == Register::File::vector;
  });
}

int Operation::packed_bytes() const {
  if (!uses_vector_registers() || name.starts_with("vzero")) return 0;
  const bool is_scalar = !has_stem(name, "p") && (name.ends_with("ss") || name.ends_with("sd") ||
                                                  has_stem(name, "cvtss cvtsd cvttss cvttsd"));
  const bool may_serve_scalars =
      has_stem(name, "mov xor pxor and or blend unpck punpck shuf pshuf pinsr pextr insert extract");
  constexpr int narrowest = 16;
  int widest = 0;
  for (const Operand& operand : operands) {
    const bool is_array = operand.kind == Operand::Kind::in_memory && operand.base && !operand.is_at(rsp);
    if (is_array || !may_serve_scalars || operand.bytes > narrowest) widest = std::max(widest, operand.bytes);
  }
  return is_scalar || widest < narrowest ? 0 : widest;
}

std::optional<Register> parse_register(std::string_view text) {
  if (text.starts_with('%')) text.remove_prefix(1);
  const auto found = registers_by_name().find(
      text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789")));
  return found == registers_by_name().end() ? std::nullopt : std::optional(found->second);
}

std::optional<Operation> decode(const Instruction& instruction) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, machine_mode, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, instruction.bytes.data(), instruction.bytes.size(),
                                           &decoded, operands)))
    return std::nullopt;

  Operation operation{ZydisMnemonicGetString(decoded.mnemonic), ZydisISAExtGetString(decoded.meta.isa_ext)};
  for (const auto& listed : std::span(operands, decoded.operand_count))
    if (const auto operand = operand_of(listed, decoded)) operation.operands.push_back(*operand);
  correct_reads(operation);
  add_unlisted_writes(operation);
  const ZydisAccessedFlags& flags = *decoded.cpu_flags;
  operation.reads_flags = flags.tested != 0 && has_stem(operation.name, "j set cmov adc adox sbb rcl rcr");
  operation.writes_flags = (flags.modified | flags.set_0 | flags.set_1) != 0;
  // The stem "f" is for the x87, and not for vfmadd and its kin.
  operation.is_opaque =
      operation.name != "int3" && !operation.name.starts_with('v') &&
      has_stem(operation.name, "f call ret int enter leave xrstor xbegin out insb insw insd");
  operation.is_opaque |= operation.name == "in";
  return operation;
}

std::optional<uint64_t> jump_target(const Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic();
  if (!mnemonic.starts_with('j') && !mnemonic.starts_with("loop")) return std::nullopt;
  const std::string text = plain_text(instruction);
  return parse_number<uint64_t>(words_of(text).back(), 16);
}

bool ends_flow(const Instruction& instruction) { return has_stem(instruction.mnemonic(), "jmp ret ud2"); }

bool is_padding(const Instruction& instruction) {
  return instruction.mnemonic().starts_with("nop") || instruction.bytes == "\x66\x90";
}

std::string plain_text(const Instruction& instruction) {
  const auto words =
      words_of(std::string_view(instruction.text).substr(0, instruction.text.find_first_of("#<")));
  return join({words.begin(), words.end()}, " ");
}

}  // namespace pond::x86
