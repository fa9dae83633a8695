#include "inspect/asm_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inspect/asm_effects.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

class StatementCheck {
 public:
  explicit StatementCheck(const AsmStatement& statement) : statement_(statement) {}

  void check(const AsmBlock& block) {
    const AsmEffects effects = effects_of(block);
    check_writes(effects);
    if (effects.red_zone_write && block.red_zone_in_use && is_new("red zone"))
      add(Kind::memory, *effects.red_zone_write,
          "overwrites the 128 bytes below %rsp, where this function keeps data; first move %rsp past them");
    for (const auto& [place, step] : effects.changed) check_early_clobber(block, place, *step);
    for (const auto& [place, step] : effects.inherited) check_inherited(place, *step);
    if (effects.inherited_flags && is_new("flags"))
      add(Kind::undeclared_read, *effects.inherited_flags,
          "reads the flags before anything has set them; set them in this same statement");
    if (effects.pointer_read) check_load(*effects.pointer_read);
    for (const AsmStep* step : effects.opaque)
      if (is_new("opaque")) add(Kind::unchecked, *step, "has effects that the lint does not follow");
    if (!block.unreadable.empty() && is_new(block.unreadable))
      findings.push_back({Kind::unchecked, statement_.place, "the lint cannot read " + block.unreadable});
  }

  std::vector<AsmFinding> findings;

 private:
  using Kind = AsmFinding::Kind;

  bool is_new(const std::string& target) { return reported_.insert(target).second; }

  void add(Kind kind, const AsmStep& step, const std::string& what) {
    findings.push_back({kind, statement_.place, fmt::format("`{}` {}", as_written(step, statement_), what)});
  }

  static std::string declaration_of(const AsmOperand& operand) {
    return fmt::format("\"{}\"({})", operand.constraint, shortened(operand.expression, 40));
  }

  // A vector register by the name that the step uses for it.
  static std::string name_in(const AsmStep& step, const AsmPlace& place) {
    for (const AsmArgument& argument : step.arguments)
      if (argument.place == place && argument.base->bytes > 8) return argument.base->name();
    return place.name;
  }

  // Outputs come first, so an input that shares a register with one is never the match.
  const AsmOperand* operand_at(const AsmPlace& place) const {
    const auto& operands = statement_.operands;
    if (place.kind == AsmPlace::Kind::operand)
      return place.operand < operands.size() ? &operands[place.operand] : nullptr;
    const auto found = std::ranges::find_if(operands, [&](const AsmOperand& operand) {
      return std::ranges::count(operand.pinned, place.name) > 0;
    });
    return found == operands.end() ? nullptr : &*found;
  }

  void check_writes(const AsmEffects& effects) {
    std::map<const AsmStep*, std::vector<std::string>> undeclared;
    for (const auto& [place, step] : effects.changed) {
      if (statement_.clobbers.contains(place.name)) continue;
      if (const AsmOperand* operand = operand_at(place))
        check_written_operand(*operand, *step);
      else if (place.kind != AsmPlace::Kind::named_register)
        check_store(*step);
      else if (place.name == "rsp" && is_new(place.name))
        add(Kind::clobber, *step, "leaves %rsp changed; put it back before the end");
      else if (is_new(place.name))
        undeclared[step].push_back(name_in(*step, place));
    }
    for (auto& [step, names] : undeclared) {
      std::ranges::stable_sort(names, {}, &std::string::size);  // ymm9 before ymm10
      add(Kind::clobber, *step,
          fmt::format("writes {}, which the statement does not declare; add \"{}\" to its clobbers",
                      names.size() > 4 ? counted(names.size(), "register") : join(names, ", "),
                      join(names, "\", \"")));
    }
  }

  void check_written_operand(const AsmOperand& operand, const AsmStep& step) {
    if (operand.is_output || !is_new(operand.name)) return;
    add(Kind::input_written, step,
        fmt::format(R"(writes {}, the input {}; make it a "+" output, or work on a copy)", operand.name,
                    declaration_of(operand)));
  }

  // An output in memory that the template never mentions is there to declare stores through a pointer.
  void check_store(const AsmStep& step) {
    bool may_be_declared = false;
    for (const AsmOperand& operand : statement_.operands) {
      if (!operand.is_output || !operand.must_be_memory()) continue;
      if (!operand.is_mentioned) return;
      may_be_declared = true;
    }
    if (statement_.clobbers.contains("memory") || !is_new("memory")) return;
    if (may_be_declared)
      add(Kind::unchecked, step,
          "stores through a pointer, and the lint cannot tell whether an output covers that");
    else
      add(Kind::memory, step,
          R"(stores to memory that the statement does not declare; add "memory" to its clobbers, or a "+m" output)");
  }

  void check_load(const AsmStep& step) {
    if (statement_.clobbers.contains("memory") ||
        std::ranges::any_of(statement_.operands, &AsmOperand::must_be_memory) || !is_new("memory"))
      return;
    add(Kind::undeclared_read, step,
        R"(reads memory that the statement does not declare, so a store to it may come too late; add "memory" to its clobbers, or an "m" input)");
  }

  void check_inherited(const AsmPlace& place, const AsmStep& step) {
    const AsmOperand* operand = operand_at(place);
    if (operand && !operand->has_value && !operand->must_be_memory() && is_new("read " + operand->name))
      add(Kind::undeclared_read, step,
          fmt::format(
              R"(reads {}, the output {}, before anything has set it; write "+" for "=", or set it first)",
              operand->name, declaration_of(*operand)));
    if (!operand && place.kind == AsmPlace::Kind::named_register && is_new(place.name))
      add(Kind::undeclared_read, step,
          fmt::format("reads {} before anything has set it; pass the value as an input, or set it in this "
                      "same statement",
                      name_in(step, place)));
  }

  // Whether the compiler is free to keep `other`, or its address, in the register of an output that lacks
  // '&'. It does that to a "+" output only if it knows the two to be equal, so there its own choice decides.
  bool may_share(const AsmBlock& block, const AsmOperand& output, const AsmOperand& other) const {
    const auto choice_for = [&](const AsmOperand& operand) {
      return block.choices.at(&operand - statement_.operands.data());
    };
    const AsmChoice own = choice_for(output), others = choice_for(other);
    if (own.in_memory || own.registers.empty() || (other.is_output && !others.in_memory)) return false;
    if (output.has_value)
      return output.expression == other.expression ||
             std::ranges::any_of(others.registers,
                                 [&](const x86::Register& held) { return held.overlaps(own.registers[0]); });
    if (!output.pinned.empty() && !other.pinned.empty()) return false;
    return std::ranges::any_of(others.registers, [&](const x86::Register& held) {
      return held.file == own.registers[0].file && held != x86::rsp;
    });
  }

  void check_early_clobber(const AsmBlock& block, const AsmPlace& place, const AsmStep& write) {
    const AsmOperand* output = operand_at(place);
    if (!output || !output->is_output || output->constraint.find('&') != std::string::npos) return;
    for (const AsmStep* step : steps_after_write(block, place))
      for (const AsmPlace& needed : step->needs()) {
        const AsmOperand* other = operand_at(needed);
        if (!other || !may_share(block, *output, *other) || !is_new("& " + output->name)) continue;
        add(Kind::early_clobber, write,
            fmt::format(
                R"(writes {}, the output {}, before `{}` uses {}, and the two may share a register; write "{}")",
                output->name, declaration_of(*output), as_written(*step, statement_), other->name,
                std::string(output->constraint).insert(1, "&")));
      }
  }

  const AsmStatement& statement_;
  std::set<std::string> reported_;
};

}  // namespace

std::vector<AsmFinding> check_statement(const AsmStatement& statement, const std::vector<AsmBlock>& copies) {
  StatementCheck check(statement);
  for (const AsmBlock& block : copies) check.check(block);
  return std::move(check.findings);
}

}  // namespace pond
