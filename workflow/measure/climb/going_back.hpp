#pragma once

#include "history/nodes.hpp"
#include "workspace/source_options.hpp"

namespace pond {

// Makes `file` the node's source again: by the node's own files if it came from that one, or else as a single
// file. What that overwrites, and the store does not hold, is kept under .pond/unjudged/.
void go_back_to(const Workspace& workspace, lineage::NodeId node, const fs::path& file,
                const SourceOptions& options);

}  // namespace pond
