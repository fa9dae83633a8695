// Adding a named variant to a problem.toml. The rest of the file stays as the user wrote it.
#pragma once

#include <string>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// Throws an InputError if save_variant could not work. Call it before the sweep.
void check_saveable(const Workspace& workspace, const Source& source, const std::string& name);

void save_variant(const Source& source, const std::string& name);
void save_variant(const Problem& problem, const Variant& variant);  // its name, kernel, needs and knobs

}  // namespace pond
