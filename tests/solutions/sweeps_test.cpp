// A shipped sweep is of use only if its constraints leave something to try.
#include <random>

#include "history/resolve.hpp"
#include "tests/helpers/playground.hpp"
#include "workspace/build.hpp"

namespace pond::test {
namespace {

// Draws settings until one compiles that is not the variant's own.
bool has_other_valid_setting(const Source& variant, const Sweep& sweep) {
  constexpr int most_draws = 30;
  std::mt19937 random(1);
  for (int draw = 0; draw < most_draws; ++draw) {
    Knobs knobs;
    for (const auto& [knob, values] : sweep) knobs[knob] = values[random() % values.size()];
    const Source other = with_knobs(variant, knobs);
    if (knob_values(other) != knob_values(variant) && !check_syntax(other)) return true;
  }
  return false;
}

TEST_CASE("each shipped sweep has a valid variant besides the default") {
  const Workspace workspace;
  int sweeps = 0;
  for (const auto& id : workspace.problem_ids()) {
    const Problem problem = workspace.find_problem(id);
    for (const Variant& variant : problem.variants) {
      if (variant.sweep.empty()) continue;
      ++sweeps;
      const Source source = resolve_source(workspace, id + "/" + variant.name, {});
      CHECK_MESSAGE(has_other_valid_setting(source, variant.sweep), source.label);
    }
  }
  CHECK(sweeps > 0);
}

}  // namespace
}  // namespace pond::test
