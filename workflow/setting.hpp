// Which setting a source is measured in.
#pragma once

#include "lineage/store.hpp"
#include "model/setting.hpp"
#include "workflow/source.hpp"
#include "workflow/workspace.hpp"

namespace pond {

// A digest of all that a run of the problem is held to: its judged cases, limits, driver and checker. The
// seed, the cases that `pond stress` saved, line ends, and comments in code are no part of it.
std::string tests_digest(const Workspace& workspace, const Problem& problem);

// That of a stored problem as it is now; unset if its folder is gone or cannot be read.
std::optional<std::string> present_tests(const Workspace& workspace, lineage::Store& store,
                                         const std::string& problem);

// As in Setting, and never empty.
std::string setting_flags(const Profile& profile, const std::string& language);

// The source must have a problem. Conditions that were applied to it count, so a run of one case, or under
// another limit, is in a setting of its own.
Setting setting_of(const Workspace& workspace, lineage::Store& store, const Source& source,
                   const std::string& machine, const std::string& compiler);

}  // namespace pond
