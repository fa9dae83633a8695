#include "lineage/own_files.hpp"

#include "lineage/graph.hpp"
#include "support/hash.hpp"

namespace pond::lineage {

void set_own_files(Store& store, NodeId node, const std::vector<StoredFile>& files) {
  store.run("DELETE FROM own_file WHERE node = ?", {node});
  for (size_t position = 0; const auto& [path, bytes] : files)
    store.run("INSERT INTO own_file VALUES (?, ?, ?, ?)", {node, position++, path, add_file(store, bytes)});
}

std::vector<StoredFile> own_files_of(Store& store, NodeId node) {
  return store.all(
      "SELECT path, bytes FROM own_file JOIN file ON file.id = file WHERE node = ? ORDER BY position", {node},
      [](Row& row) { return StoredFile{row.text(), row.text()}; });
}

bool holds_bytes(Store& store, std::string_view bytes) {
  return store.integer("SELECT 1 FROM file WHERE sha256 = ?", {sha256(bytes)}).has_value();
}

}  // namespace pond::lineage
