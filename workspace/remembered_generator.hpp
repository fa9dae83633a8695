// The generator that `pond stress` was last given for a problem or, without one, for a source file. It is
// kept under .pond/generators/.
#pragma once

#include <optional>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

void remember_generator(const Workspace& workspace, const Source& source, const fs::path& generator);

// Unset if there was none, or it is gone.
std::optional<fs::path> remembered_generator(const Workspace& workspace, const Source& source);

}  // namespace pond
