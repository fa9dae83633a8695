// The floor of a whole problem, for commands that have no source in hand.
#pragma once

#include <optional>
#include <string>

#include "history/inspections.hpp"

namespace pond {

// That of the slowest case, in the setting of the problem's best node. If the store lacks it, it is measured
// and stored. Without a best node that was timed on this machine, it is the last floor of any setting.
std::optional<lineage::StoredFloor> floor_of_problem(const Workspace& workspace, lineage::Store& store,
                                                     const std::string& name);

}  // namespace pond
