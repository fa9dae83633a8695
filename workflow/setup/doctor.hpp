// Whether this machine can stand in for a judge.
#pragma once

#include <string>
#include <vector>

#include "judge_sim/run/checkup.hpp"
#include "workspace/workspace.hpp"

namespace pond {

struct Checkup {
  std::vector<Checkpoint> points;
  bool can_judge = false;  // none of them is broken
};

// With no `profile`, it is the one that a source without a problem would get.
Checkup check_up(const Workspace& workspace, const std::string& profile);

}  // namespace pond
