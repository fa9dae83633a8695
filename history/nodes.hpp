// The node that a Source is, and the Source that a node is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/problem_key.hpp"
#include "workspace/source.hpp"

namespace pond {

// What the store calls a kernel file, given its canonical path. A bundled kernel keeps its name, and so its
// history, when it is copied into the workspace.
std::string kernel_name(const Workspace& workspace, const fs::path& kernel);

// True for @ID, @TAG and JUDGE:ID, with or without ":k=v" after it.
bool names_stored_source(std::string_view spec);

struct StoredSource {
  lineage::NodeId node = 0;
  ProblemKey problem;  // a pulled source may be for one that is not installed
  std::string variant;
  Knobs knobs;
  std::string language;  // may be empty
  std::string text;      // byte for byte
  std::string line_map;  // may be empty
  std::vector<OwnFile> own_files;
};

// `name` is @ID, @TAG or JUDGE:ID, without knobs. An unknown one, or a placeholder, is an InputError.
StoredSource load_stored_source(const Workspace& workspace, lineage::Store& store, std::string_view name);

// The entry first: `entry`, if the node was ever found there. A node from an older store, from another person
// or from a bundled kernel has none.
std::vector<OwnFile> own_files_of(const Workspace& workspace, lineage::Store& store, lineage::NodeId node,
                                  const fs::path& entry = {});

// The source's node, if it has one.
std::optional<lineage::NodeId> find_node(const Workspace& workspace, lineage::Store& store,
                                         const Source& source);

// The comment that credits the submissions that the source descends from: whole lines for the very top of the
// file, or "" if there is nobody to credit. It never makes a store.
std::string references_block(const Workspace& workspace, const Source& source);

// A line for each dead end that has the node's code.
std::vector<std::string> dead_end_notices(lineage::Store& store, lineage::NodeId node);

// From here on, a source must have a problem.

// The source's node, made if need be. A new one descends from `parent`, or else from its kernel's last node.
lineage::NodeId node_of(const Workspace& workspace, const Source& source,
                        std::optional<lineage::NodeId> parent = std::nullopt);
// The same, inside Store::write.
lineage::NodeId node_of(const Workspace& workspace, lineage::Store& store, const Source& source);

// The same, with these parents in place of its kernel's last node. One without a problem is taken to be for
// the source's. The node becomes its kernel's last.
lineage::NodeId node_with_parents(const Workspace& workspace, lineage::Store& store, const Source& source,
                                  const std::vector<Source>& parents);

// Throws what node_with_parents would throw for parents that make a cycle.
void refuse_cycles(const Workspace& workspace, lineage::Store& store, const Source& source,
                   const std::vector<Source>& parents);

}  // namespace pond
