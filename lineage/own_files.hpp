// The files that a user wrote, from which a node's source was bundled. Changes must run inside Store::write.
#pragma once

#include "lineage/store.hpp"

namespace pond::lineage {

struct StoredFile {
  std::string path;
  std::string bytes;
};

// The entry comes first. These replace any that the node had.
void set_own_files(Store& store, NodeId node, const std::vector<StoredFile>& files);
std::vector<StoredFile> own_files_of(Store& store, NodeId node);

// Whether these very bytes can be had back: as a node's source or own file, or as a submission.
bool holds_bytes(Store& store, std::string_view bytes);

}  // namespace pond::lineage
