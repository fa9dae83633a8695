#include "model/breakdown.hpp"

#include <algorithm>

namespace pond {
namespace {

struct PhaseWords {
  std::string_view name, title;
};

// In the order of Phase.
constexpr PhaseWords phase_words[] = {{"start", "start and loading"},
                                      {"reading", "reading"},
                                      {"page_faults", "page faults"},
                                      {"own_code", "own code"},
                                      {"library", "libraries"},
                                      {"writing", "writing"},
                                      {"system_calls", "other system calls"},
                                      {"waiting", "waiting"},
                                      {"exit", "exit"}};

}  // namespace

std::string_view to_string(Phase phase) { return phase_words[static_cast<size_t>(phase)].name; }

std::string_view title_of(Phase phase) { return phase_words[static_cast<size_t>(phase)].title; }

std::optional<Phase> parse_phase(std::string_view name) {
  const auto* const found = std::ranges::find(phase_words, name, &PhaseWords::name);
  if (found == std::end(phase_words)) return std::nullopt;
  return static_cast<Phase>(found - std::begin(phase_words));
}

std::string Breakdown::Part::title() const {
  return function.empty() ? std::string(title_of(phase)) : "library: " + function;
}

int64_t Breakdown::time_in(Phase phase) const {
  int64_t total = 0;
  for (const Part& part : parts) total += part.phase == phase ? part.time_ns : 0;
  return total;
}

}  // namespace pond
