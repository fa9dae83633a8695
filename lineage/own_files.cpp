#include "lineage/own_files.hpp"

#include "lineage/graph.hpp"
#include "support/hash.hpp"

namespace pond::lineage {

void add_own_files(Store& store, NodeId node, const std::vector<StoredFile>& files) {
  if (store.integer("SELECT 1 FROM own_file WHERE node = ? AND position = 0 AND path = ?",
                    {node, files.front().path}))
    return;
  const auto copy = store.integer("SELECT count(*) FROM own_file WHERE node = ? AND position = 0", {node});
  for (size_t position = 0; const auto& [path, bytes] : files)
    store.run("INSERT INTO own_file VALUES (?, ?, ?, ?, ?)",
              {node, copy, position++, path, add_file(store, bytes)});
}

std::vector<StoredFile> own_files_of(Store& store, NodeId node, std::string_view entry) {
  return store.all(R"sql(
    SELECT path, bytes FROM own_file JOIN file ON file.id = file WHERE node = ?1 AND copy = (
      SELECT copy FROM own_file JOIN file ON file.id = file WHERE node = ?1 AND position = 0
      ORDER BY path != ?2, length(bytes), copy)
    ORDER BY position)sql",
                   {node, entry}, [](Row& row) { return StoredFile{row.text(), row.text()}; });
}

bool holds_bytes(Store& store, std::string_view bytes) {
  return store.integer("SELECT 1 FROM file WHERE sha256 = ?", {sha256(bytes)}).has_value();
}

}  // namespace pond::lineage
