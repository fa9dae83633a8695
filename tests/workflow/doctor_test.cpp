#include "workflow/setup/doctor.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("a machine that runs these tests can judge, and is told of a compiler that it lacks") {
  const Playground playground;
  const Workspace workspace(playground.path());
  playground.write("profiles/rare.toml",
                   "compiler = 'no-such/g++'\nflags = ['-static']\n[languages]\n'C++17' = []\n");
  const Checkup checkup = check_up(workspace, "rare");
  CHECK(checkup.can_judge);
  const auto compiler = std::ranges::find(checkup.points, "compiler", &Checkpoint::topic);
  REQUIRE(compiler != checkup.points.end());
  CHECK(compiler->state == Checkpoint::State::warning);
  CHECK_THROWS_AS(check_up(workspace, "unheard_of"), InputError);
}

}  // namespace pond::test
