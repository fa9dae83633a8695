// The files that a user wrote, from which a node's source was bundled. Changes must run inside Store::write.
#pragma once

#include "lineage/store.hpp"

namespace pond::lineage {

struct StoredFile {
  std::string path;
  std::string bytes;
};

// The entry comes first. A node keeps the first copy that it is given for each entry's path.
void add_own_files(Store& store, NodeId node, const std::vector<StoredFile>& files);

// The copy with this entry, if there is one. Or else the earliest of those with the shortest entry, since a
// longer one is a bundle that pond wrote.
std::vector<StoredFile> own_files_of(Store& store, NodeId node, std::string_view entry = "");

// Whether these very bytes can be had back: as a node's source or own file, or as a submission.
bool holds_bytes(Store& store, std::string_view bytes);

}  // namespace pond::lineage
