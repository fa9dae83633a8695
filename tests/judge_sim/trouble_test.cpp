#include "judge_sim/run/trouble.hpp"

#include <doctest/doctest.h>

namespace pond {

TEST_CASE("a machine is crowded by the tasks that want to run now, not by its averages") {
  CHECK(is_crowded("0.10 0.20 0.30 9/123 4567\n", 2));
  CHECK(!is_crowded("0.10 0.20 0.30 9/123 4567\n", 3));
  CHECK(!is_crowded("50.00 50.00 50.00 2/900 4567\n", 2));
  CHECK(!is_crowded("", 2));
}

}  // namespace pond
