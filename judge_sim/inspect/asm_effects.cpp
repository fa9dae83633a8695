#include "judge_sim/inspect/asm_effects.hpp"

#include <algorithm>

#include "judge_sim/inspect/x86.hpp"

namespace pond {
namespace {

constexpr int64_t red_zone_bytes = 128;

// Follows where the values from before the block go, so as to see which come back.
class ValueTracker {
 public:
  void take(const AsmStep& step) {
    step_ = &step;
    const auto first = x86::operands_of(step.first), second = x86::operands_of(step.second);
    const auto written = x86::written_by(step.first), written_again = x86::written_by(step.second);
    if (!written || !written_again || written->size() != written_again->size()) {
      effects_.opaque.push_back(&step);
    } else if (!take_stack_step(first, second) && !take_copy(first, second)) {
      for (size_t i = 0; i < written->size(); ++i) write((*written)[i], (*written_again)[i], {});
    }
  }

  AsmEffects finish() {
    const AsmPlace stack_pointer{AsmPlace::Kind::named_register, "rsp"};
    for (const auto& [place, value] : values_)
      if (place == value) effects_.changed.erase(place);
    if (top_ != 0 && !values_.contains(stack_pointer))
      effects_.changed.emplace(stack_pointer, last_stack_step_);
    return std::move(effects_);
  }

 private:
  using Operands = std::vector<std::string_view>;

  // The place whose first value a place holds now; Kind::other for any new value.
  using Value = AsmPlace;

  static bool is_whole_general_register(std::string_view operand) {
    const auto found = x86::parse_register(operand);
    return found && found->file == x86::Register::File::general && found->bytes == 8;
  }

  // Below the stack pointer that the block got, the stack is its own.
  std::optional<int64_t> own_slot(std::string_view operand) const {
    const int64_t slot = top_ + x86::displacement_of(operand);
    return operand.ends_with("(%rsp)") && slot < 0 ? std::optional(slot) : std::nullopt;
  }

  Value read(std::string_view first, std::string_view second) {
    if (const auto slot = own_slot(first)) return slots_[*slot];
    const AsmPlace place = place_of(first, second);
    if (place.kind == AsmPlace::Kind::memory) return {};
    return values_.contains(place) ? values_[place] : place;
  }

  void write(std::string_view first, std::string_view second, const Value& value) {
    if (const auto slot = own_slot(first)) {
      slots_[*slot] = value;
      if (*slot >= -red_zone_bytes && !effects_.red_zone_write) effects_.red_zone_write = step_;
    } else if (const AsmPlace place = place_of(first, second); place.kind != AsmPlace::Kind::other) {
      values_[place] = value;
      effects_.changed.emplace(place, step_);
    }
  }

  bool take_stack_step(const Operands& first, const Operands& second) {
    const std::string_view mnemonic = step_->first.mnemonic();
    const bool to_stack_pointer = first.size() == 2 && first[1] == "%rsp";
    if (x86::is_one_of(mnemonic, "push pushf")) {
      const Value value = first.empty() ? Value() : read(first[0], second[0]);
      top_ -= 8;
      write("(%rsp)", "(%rsp)", value);
    } else if (x86::is_one_of(mnemonic, "pop popf")) {
      const Value value = read("(%rsp)", "(%rsp)");
      top_ += 8;
      if (!first.empty()) write(first[0], second[0], value);
    } else if (to_stack_pointer && x86::is_one_of(mnemonic, "add sub") && first[0].starts_with('$')) {
      top_ += (mnemonic == "sub" ? -1 : 1) * x86::displacement_of(first[0]);
    } else if (to_stack_pointer && mnemonic == "lea" && first[0].ends_with("(%rsp)")) {
      top_ += x86::displacement_of(first[0]);
    } else {
      return false;
    }
    last_stack_step_ = step_;
    return true;
  }

  bool take_copy(const Operands& first, const Operands& second) {
    const std::string_view mnemonic = step_->first.mnemonic();
    if ((mnemonic != "mov" && mnemonic != "xchg") || std::ranges::none_of(first, is_whole_general_register))
      return false;
    const Value source = read(first[0], second[0]), target = read(first[1], second[1]);
    write(first[1], second[1], source);
    if (mnemonic == "xchg") write(first[0], second[0], target);
    return true;
  }

  AsmEffects effects_;
  std::map<AsmPlace, Value> values_;
  std::map<int64_t, Value> slots_;
  int64_t top_ = 0;  // the stack pointer, from where it started
  const AsmStep* step_ = nullptr;
  const AsmStep* last_stack_step_ = nullptr;
};

}  // namespace

AsmEffects effects_of(const AsmBlock& block) {
  ValueTracker tracker;
  for (const AsmStep& step : block.steps) tracker.take(step);
  return tracker.finish();
}

}  // namespace pond
