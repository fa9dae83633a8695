#include "workflow/setup/doctor.hpp"

#include <algorithm>

namespace pond {

Checkup check_up(const Workspace& workspace, const std::string& profile) {
  Checkup checkup{check_machine(workspace.find_profile(profile.empty() ? "duck" : profile))};
  checkup.can_judge = std::ranges::count(checkup.points, Checkpoint::State::broken, &Checkpoint::state) == 0;
  return checkup;
}

}  // namespace pond
