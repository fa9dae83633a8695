// A workspace's store.
#pragma once

#include <string>

#include "lineage/store.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// The first never makes a store; the second does.
inline lineage::Store read_store(const Workspace& workspace) {
  return {workspace.store_file(), lineage::Store::Access::read};
}
inline lineage::Store write_store(const Workspace& workspace) {
  return {workspace.store_file(), lineage::Store::Access::write};
}

// Throws for a store that cannot be used. Call it before the work whose result is to be recorded.
inline void check_store(const Workspace& workspace) { read_store(workspace); }

inline std::string node_name(lineage::NodeId node) { return "@" + std::to_string(node); }

}  // namespace pond
