// A program that prints one input for each seed. harness/pond/choice.hpp has the exchange with one that
// includes <pond/generator.hpp>.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/check/jury.hpp"
#include "workflow/measure/stress/shrink.hpp"

namespace pond {

class InputGenerator {
 public:
  explicit InputGenerator(const JuryProgram& program);

  const std::string& name() const { return jury_.name(); }

  // Throws an InputError if it prints the same for every seed, and warns if one seed gives different inputs.
  void check_use_of_seed(uint64_t first_seed) const;

  // One that fails or prints nothing is an InputError.
  Example make(uint64_t seed) const;

  // Nothing if it fails, as it may on draws that its own chance would never give.
  std::optional<Example> replay(uint64_t seed, const std::vector<int64_t>& draws) const;

 private:
  Jury jury_;
  bool tells_choices_;
};

}  // namespace pond
