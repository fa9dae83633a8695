// What a run is measured on. It is taken before the run, and the result carries it.
#pragma once

#include "model/setting.hpp"
#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// A digest of all that a run of the problem is held to: its judged cases, limits, driver and checker. The
// seed, the cases that `pond stress` saved, line ends, and comments in code are no part of it.
std::string tests_digest(const Workspace& workspace, const Problem& problem);

Objective objective_of(const Problem& problem, const Profile& profile);

// The part of a setting that the profile and the language decide.
Setting profile_setting(const Profile& profile, const std::string& language);

// All of the setting but the machine and the compiler, which a runner adds, and a derived limit. The source
// must have a problem. Conditions that were applied to it count, so a run of one case, or under another
// limit, is in a setting of its own.
Setting take_snapshot(const Workspace& workspace, const Source& source);

// Gives the source that setting, and keeps the bytes that it was taken of. Jobs on the source's problem then
// run on those bytes, whatever becomes of the files.
void keep_snapshot(const Workspace& workspace, Source& source);

}  // namespace pond
