#include "generator/defined_macros.hpp"

#include <algorithm>
#include <utility>

namespace pond::generator {

DefinedMacros::Certainty DefinedMacros::certainty_of(const std::string& macro) const {
  const auto fact = facts_.find(macro);
  const bool trusted = !distrusted_.contains(macro) && macro.starts_with(trusted_prefix_);
  return fact != facts_.end() && trusted ? fact->second : Certainty::unknown;
}

void DefinedMacros::define(const std::string& macro, Certainty certainty) {
  Certainty& known = facts_[macro];
  if (certainty > known) history_.emplace_back(macro, std::exchange(known, certainty));
}

void DefinedMacros::open_conditional() { open_.push_back({history_.size()}); }

DefinedMacros::Facts DefinedMacros::undo_branch() {
  Facts defined;
  for (; history_.size() > open_.back().history_size; history_.pop_back()) {
    const auto& [macro, before] = history_.back();
    defined.emplace(macro, std::exchange(facts_[macro], before));
  }
  return defined;
}

void DefinedMacros::start_branch(bool is_else) {
  Facts defined = undo_branch();
  Conditional& conditional = open_.back();
  if (conditional.common)
    for (auto& [macro, certainty] : defined) certainty = std::min(certainty, (*conditional.common)[macro]);
  conditional.common = std::move(defined);
  conditional.has_else |= is_else;
}

void DefinedMacros::close_conditional() {
  start_branch(false);
  const Conditional closed = std::move(open_.back());
  open_.pop_back();
  if (closed.has_else)
    for (const auto& [macro, certainty] : *closed.common) define(macro, certainty);
}

void DefinedMacros::close_repeat(Certainty certainty) {
  const Facts defined = undo_branch();
  open_.pop_back();
  for (const auto& [macro, within] : defined) define(macro, std::min(within, certainty));
}

}  // namespace pond::generator
