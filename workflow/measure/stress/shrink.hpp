// Makes a failing input small by replaying its generator on simpler choices, as Hypothesis does (MacIver and
// Donaldson, 2020). The input itself is never edited, so whatever comes out is one that the generator can
// print.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/harness/pond/choice.hpp"

namespace pond {

// An input, and the choices that made it.
struct Example {
  std::string input;
  std::vector<Choice> choices{};
};

class Replayer {
 public:
  virtual ~Replayer() = default;

  // What the generator makes of these draws, if anything.
  virtual std::optional<Example> replay(const std::vector<int64_t>& draws) = 0;
  virtual bool still_fails(const Example& example) = 0;
  virtual bool is_out_of_time() const = 0;
};

// The simplest failing example that it finds: the shortest input, and then the smallest choices. That is the
// last one for which still_fails was true, or else `failing` itself.
Example shrink(Example failing, Replayer& replayer);

}  // namespace pond
