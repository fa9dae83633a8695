// The floor of a case: the least that any program needs for it on this machine, under the judge's run model.
#pragma once

#include <optional>

#include "judge_sim/check/fixture.hpp"

namespace pond {

struct Floor {
  int64_t time_ns = 0;
  int64_t start_ns = 0;  // a part of the time
  int64_t input_bytes = 0;
  int64_t output_bytes = 0;
};

// On stdin and stdout, harness/floor.cpp reads the input and writes as much as the answer has, or as
// `output_bytes` if that is less or there is no answer. For a function it is one pass over the arrays, from
// cold caches. An interactive case has none. `fixture` is the case's, and `harness` the folder of that name.
std::optional<Floor> measure_floor(const Builder& builder, const fs::path& harness, const Problem& problem,
                                   const Case& test, Fixture& fixture,
                                   std::optional<int64_t> output_bytes = std::nullopt);

}  // namespace pond
