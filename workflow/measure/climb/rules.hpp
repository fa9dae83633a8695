#pragma once

#include <string>

#include "workspace/source_options.hpp"

namespace pond {

// A digest of all by which a source of the problem is judged or stressed, as it is on the disk now. It is
// empty if that can no longer be read.
std::string digest_of_rules(const Workspace& workspace, const Source& source, const SourceOptions& options);

}  // namespace pond
