#include "model/result.hpp"

#include <doctest/doctest.h>

namespace pond {

TEST_CASE("a run's time is that of its timed cases by the objective, each at its median seed") {
  CHECK(!objective_time({}, Objective::max));
  const std::vector<CaseResult> cases{{.name = "small", .seed = 1, .time_ns = 5},
                                      {.name = "large", .seed = 1, .time_ns = 90},
                                      {.name = "large", .seed = 2, .time_ns = 10},
                                      {.name = "large", .seed = 3, .time_ns = 20},
                                      {.name = "untimed", .timed = false, .time_ns = 99}};
  CHECK(objective_time(cases, Objective::max) == 20);
  CHECK(objective_time(cases, Objective::sum) == 25);
  CHECK(objective_time(cases, Objective::geomean) == 10);
}

}  // namespace pond
