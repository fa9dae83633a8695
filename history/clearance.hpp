#pragma once

#include <optional>
#include <string>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// Why the source may not be submitted, or nothing if it is cleared: its last official run of the present
// tests, under the source's profile and language, must be accepted, and no saved case may refute it.
// Any machine will do.
std::optional<std::string> objection_to_submitting(const Workspace& workspace, const Source& source);

}  // namespace pond
