// The store, as the commands that work on a Source see it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lineage/store.hpp"
#include "model/result.hpp"
#include "workflow/source.hpp"
#include "workflow/workspace.hpp"

namespace pond {

// The first never makes a store; the second does.
lineage::Store read_store(const Workspace& workspace);
lineage::Store write_store(const Workspace& workspace);

// Throws for a store that cannot be used. Call it before the work whose result is to be recorded.
void check_store(const Workspace& workspace);

// What the store calls a kernel file, given its canonical path. A bundled kernel keeps its name, and so its
// history, when it is copied into the workspace.
std::string kernel_name(const Workspace& workspace, const fs::path& kernel);

// What a node keeps of its problem besides the id: the folder, unless the id finds it.
std::string stored_folder(const Workspace& workspace, const Problem& problem);

// What the store calls a problem: its id or, if a problem in another folder has that, its path.
std::string stored_name(const Workspace& workspace, lineage::Store& store, const Problem& problem);

// The id or the folder by which the workspace finds a stored problem.
std::string stored_location(const Workspace& workspace, const std::string& name, const std::string& folder);

// True for @ID, @TAG and JUDGE:ID, with or without ":k=v" after it.
bool names_stored_source(std::string_view spec);

struct StoredSource {
  lineage::NodeId node = 0;
  std::string problem;  // an id or a folder. A pulled source may be for a problem that is not installed.
  std::string variant;
  Knobs knobs;
  std::string language;  // may be empty
  std::string text;      // byte for byte
  std::string line_map;  // may be empty
};

// `name` is @ID, @TAG or JUDGE:ID, without knobs. An unknown one, or a placeholder, is an InputError.
StoredSource load_stored_source(const Workspace& workspace, lineage::Store& store, std::string_view name);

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

// Throws what record_run would throw for parents that make a cycle.
void refuse_cycles(const Workspace& workspace, lineage::Store& store, const Source& source,
                   const std::vector<Source>& parents);

struct Recorded {
  lineage::NodeId node = 0;
  std::vector<std::string> notices;  // such as that this code is a dead end
};

// A parent without a problem is taken to be for the source's.
Recorded record_run(const Workspace& workspace, const Source& source, const JudgeResult& result,
                    const std::vector<Source>& parents = {}, std::string_view message = "");

}  // namespace pond
