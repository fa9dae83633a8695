#include "inspect/asm_effects.hpp"

#include <algorithm>

#include "inspect/loops.hpp"

namespace pond {
namespace {

constexpr int64_t red_zone_bytes = 128;

// For each step, whether it can run when the block starts at one of `open` and ends after a step that
// `stops`.
std::vector<bool> reachable_steps(const AsmBlock& block, const Edges& next, std::vector<size_t> open,
                                  const auto& stops) {
  std::vector<bool> reached(block.steps.size());
  while (!open.empty()) {
    const size_t at = open.back();
    open.pop_back();
    if (!reached[at] && !stops(block.steps[at])) open.insert(open.end(), next[at].begin(), next[at].end());
    reached[at] = true;
  }
  return reached;
}

Edges successors_of(const AsmBlock& block) {
  std::vector<Instruction> code;
  code.reserve(block.steps.size());
  for (const AsmStep& step : block.steps) code.push_back(step.first);
  return successors_in(code);
}

// Follows where the values from before the block go, so as to see which are used and which come back.
class ValueTracker {
 public:
  void take(const AsmStep& step) {
    step_ = &step;
    if (step.operation.is_opaque) {
      effects_.opaque.push_back(&step);
      return;
    }
    if (step.operation.reads_flags && !flags_set_ && effects_.opaque.empty())
      effects_.inherited_flags = &step;
    flags_set_ = flags_set_ || step.operation.reads_flags || step.operation.writes_flags;
    for (const AsmArgument& argument : step.arguments)
      for (const AsmPlace& part : argument.address) use(value_in(part));
    if (take_stack_step(step.arguments) || take_copy(step.arguments)) return;
    for (const AsmArgument& argument : step.arguments)
      if (argument.is_read) use(read(argument));
    for (const AsmArgument& argument : step.arguments)
      if (argument.is_written) write(argument, {});
  }

  AsmEffects finish() {
    const AsmPlace stack_pointer{AsmPlace::Kind::named_register, "rsp"};
    for (const auto& [place, value] : values_) {
      if (place == value) effects_.changed.erase(place);
      const bool was_saved = values_.contains(value) && values_.at(value) == value;
      if (place.kind != AsmPlace::Kind::named_register && !was_saved) use(value);
    }
    if (top_ != 0 && !values_.contains(stack_pointer))
      effects_.changed.emplace(stack_pointer, last_stack_step_);
    effects_.inherited.erase(stack_pointer);
    return std::move(effects_);
  }

 private:
  using Arguments = std::vector<AsmArgument>;

  // The place whose first value a place holds now; Kind::other for any new value.
  using Value = AsmPlace;

  static bool is_whole_general_register(const AsmArgument& argument) {
    return argument.kind == x86::Operand::Kind::in_register &&
           argument.base->file == x86::Register::File::general && argument.bytes == 8;
  }

  // Below the stack pointer that the block got, the stack is its own.
  std::optional<int64_t> own_slot(const AsmArgument& argument) const {
    const int64_t slot = top_ + argument.number;
    return argument.is_at(x86::rsp) && slot < 0 ? std::optional(slot) : std::nullopt;
  }

  Value value_in(const AsmPlace& place) {
    if (values_.contains(place)) return values_[place];
    if (effects_.opaque.empty()) first_reads_.emplace(place, step_);  // a call may have set anything
    return place;
  }

  void use(const Value& value) {
    if (value.kind != AsmPlace::Kind::other && first_reads_.contains(value))
      effects_.inherited.emplace(value, first_reads_[value]);
  }

  Value read(const AsmArgument& argument) {
    if (const auto slot = own_slot(argument)) return slots_[*slot];
    if (argument.place.kind != AsmPlace::Kind::memory) return value_in(argument.place);
    if (argument.base && argument.base != x86::rsp && !effects_.pointer_read) effects_.pointer_read = step_;
    return {};
  }

  void write(const AsmArgument& argument, const Value& value) {
    if (const auto slot = own_slot(argument)) {
      slots_[*slot] = value;
      if (*slot >= -red_zone_bytes && !effects_.red_zone_write) effects_.red_zone_write = step_;
    } else if (argument.place.kind != AsmPlace::Kind::other) {
      if (argument.place.kind == AsmPlace::Kind::memory) use(value);
      values_[argument.place] = value;
      effects_.changed.emplace(argument.place, step_);
    }
  }

  bool take_stack_step(const Arguments& arguments) {
    const AsmArgument top{{.kind = x86::Operand::Kind::in_memory, .base = x86::rsp},
                          {AsmPlace::Kind::memory}};
    const std::string_view name = step_->operation.name;
    const bool to_stack_pointer =
        arguments.size() == 2 && is_whole_general_register(arguments[0]) && arguments[0].base == x86::rsp;
    if (name == "push" || name == "pushfq") {
      const Value value = arguments.empty() ? Value() : read(arguments[0]);
      top_ -= 8;
      write(top, value);
    } else if (name == "pop" || name == "popfq") {
      const Value value = read(top);
      top_ += 8;
      if (!arguments.empty()) write(arguments[0], value);
    } else if (to_stack_pointer && (name == "add" || name == "sub") &&
               arguments[1].kind == x86::Operand::Kind::constant) {
      top_ += (name == "sub" ? -1 : 1) * arguments[1].number;
    } else if (to_stack_pointer && name == "lea" && arguments[1].is_at(x86::rsp)) {
      top_ += arguments[1].number;
    } else {
      return false;
    }
    last_stack_step_ = step_;
    return true;
  }

  bool take_copy(const Arguments& arguments) {
    const std::string_view name = step_->operation.name;
    if ((name != "mov" && name != "xchg") || arguments.size() != 2 ||
        std::ranges::none_of(arguments, is_whole_general_register))
      return false;
    const Value source = read(arguments[1]);
    if (name == "xchg") write(arguments[1], read(arguments[0]));
    write(arguments[0], source);
    return true;
  }

  AsmEffects effects_;
  std::map<AsmPlace, Value> values_;
  std::map<AsmPlace, const AsmStep*> first_reads_;
  std::map<int64_t, Value> slots_;
  int64_t top_ = 0;  // the stack pointer, from where it started
  bool flags_set_ = false;
  const AsmStep* step_ = nullptr;
  const AsmStep* last_stack_step_ = nullptr;
};

}  // namespace

AsmEffects effects_of(const AsmBlock& block) {
  ValueTracker tracker;
  for (const AsmStep& step : block.steps) tracker.take(step);
  AsmEffects effects = tracker.finish();

  // A jump may run a later step first.
  const Edges next = successors_of(block);
  const auto runs_before = [&](const AsmStep* reader, const auto& sets) -> bool {
    return reachable_steps(block, next, {0}, sets)[reader - block.steps.data()];
  };
  std::erase_if(effects.inherited, [&](const auto& entry) {
    return !runs_before(entry.second, [&](const AsmStep& step) { return step.writes(entry.first); });
  });
  const auto sets_flags = [](const AsmStep& step) { return step.operation.writes_flags; };
  if (effects.inherited_flags && !runs_before(effects.inherited_flags, sets_flags))
    effects.inherited_flags = nullptr;
  return effects;
}

std::vector<const AsmStep*> steps_after_write(const AsmBlock& block, const AsmPlace& place) {
  const Edges next = successors_of(block);
  std::vector<size_t> starts;
  for (size_t at = 0; at < block.steps.size(); ++at) {
    if (!block.steps[at].writes(place)) continue;
    starts.insert(starts.end(), next[at].begin(), next[at].end());
    // A gather writes its first element before it reads its last index.
    if (block.steps[at].operation.name.find("gather") != std::string_view::npos) starts.push_back(at);
  }
  const auto reached = reachable_steps(block, next, starts, [](const AsmStep&) { return false; });
  std::vector<const AsmStep*> steps;
  for (size_t at = 0; at < reached.size(); ++at)
    if (reached[at]) steps.push_back(&block.steps[at]);
  return steps;
}

}  // namespace pond
