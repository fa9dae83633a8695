// Notes and tags. A source that has a problem gets a node if it has none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "lineage/notes.hpp"

namespace pond {

// Returns the note as it was stored. A dead end without a figure takes what the store has measured.
lineage::Note write_note(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                         lineage::Note note);

struct PlacedTag {
  lineage::Tag tag;
  std::optional<lineage::NodeId> moved_from;
};

// A name may have its '@'.
PlacedTag place_tag(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                    const std::string& name);
lineage::Tag delete_tag(const Workspace& workspace, const std::string& name);
std::vector<lineage::Tag> list_tags(const Workspace& workspace);

}  // namespace pond
