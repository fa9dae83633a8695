// Trying seed after seed on all cores, and shrinking the first failure.
#pragma once

#include <optional>

#include "workflow/measure/stress/target.hpp"

namespace pond {

struct Counterexample {
  Example example;
  Finding finding;
};

struct SeedSearch {
  int64_t runs = 0;
  std::optional<Counterexample> found;  // of the lowest seed that fails, however the threads ran
  bool interrupted = false;
};

// It makes at least one run.
SeedSearch search_seeds(const StressTarget& target, uint64_t first_seed, int64_t most_runs,
                        int64_t budget_ns);

// Replaces `found` by ever smaller inputs that get the same verdict. So it is of use after Interrupted too.
void make_smaller(const StressTarget& target, Counterexample& found, int64_t budget_ns);

}  // namespace pond
