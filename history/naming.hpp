// The nodes that a user names, as the store knows them.
#pragma once

#include "history/nodes.hpp"
#include "history/resolve.hpp"

namespace pond {

// The node that a SRC stands for, which may be a placeholder. A source without one is an InputError.
lineage::NodeId stored_node(const Workspace& workspace, const std::string& spec,
                            const SourceOptions& options);
lineage::NodeId stored_node(const Workspace& workspace, lineage::Store& store, const std::string& spec,
                            const SourceOptions& options);

std::string bare_tag(std::string_view name);  // without its '@', if it has one

}  // namespace pond
