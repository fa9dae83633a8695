// Filing what `pond inspect` found. lineage/inspections.hpp reads it back: last_inspection gives a node's
// breakdown and advice, and last_floor a problem's floor.
#pragma once

#include <vector>

#include "history/nodes.hpp"
#include "lineage/inspections.hpp"

namespace pond {

// Under the source's node, which is made if need be, and its setting, which must be whole. The breakdown's
// floor is filed too.
lineage::StoredInspection record_inspection(const Workspace& workspace, const Source& source,
                                            const Breakdown& breakdown, const std::vector<Advice>& advice,
                                            bool of_slowest_case);

}  // namespace pond
