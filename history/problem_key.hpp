// Which problem is this? The store's answer, and the way back from there to its files.
#pragma once

#include <optional>
#include <string>

#include "history/store.hpp"

namespace pond {

struct ProblemKey {
  std::string name;    // in the store: its id or, if a problem in another folder has that, its path
  std::string folder;  // as Workspace::place_of gives it

  // The id or the folder by which the workspace finds it; unset if it is no longer there.
  std::optional<std::string> location(const Workspace& workspace) const;
};

ProblemKey key_of(const Workspace& workspace, lineage::Store& store, const Problem& problem);
ProblemKey key_of(lineage::Store& store, lineage::NodeId node);  // which has a source

// As key_of, for a problem that is about to get a node. If its folder has moved, its nodes follow. Must run
// inside Store::write.
ProblemKey claim_key(const Workspace& workspace, lineage::Store& store, const Problem& problem);

// The name of the problem that a user names: one that is installed, in a folder, or only in the store.
std::string problem_name(const Workspace& workspace, lineage::Store& store, const std::string& text);

// The problem with that name in the store, as it is now; unset if its folder is gone or cannot be read.
std::optional<Problem> stored_problem(const Workspace& workspace, lineage::Store& store,
                                      const std::string& name);

}  // namespace pond
