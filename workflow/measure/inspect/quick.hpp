// An inspection for commands that want only its outcome.
#pragma once

#include <optional>

#include "history/inspections.hpp"

namespace pond {

// Samples the source's slowest case for about a second, without valgrind, and stores the breakdown, the floor
// and the advice. The source is as resolve_source gives it, with a problem. Unset if the run fails; a source
// that does not compile is an InputError.
std::optional<lineage::StoredInspection> inspect_quickly(const Workspace& workspace, const Source& source);

}  // namespace pond
