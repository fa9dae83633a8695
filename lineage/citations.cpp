#include "lineage/citations.hpp"

namespace pond::lineage {

void save_citations(Store& store, NodeId node, const std::vector<Citation>& citations) {
  int64_t position = 0;
  for (const auto& cited : citations)
    store.run("INSERT OR IGNORE INTO citation VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              {node, cited.ref.judge, cited.ref.id, position++, cited.author, cited.url, cited.taken,
               cited.direct});
}

std::vector<Citation> citations_of(Store& store, NodeId node) {
  return store.all(
      "SELECT judge, sid, author, url, taken, direct FROM citation WHERE node = ? ORDER BY position", {node},
      [](Row& row) {
        return Citation{{row.text(), row.text()}, row.text(), row.text(), row.text(), row.flag()};
      });
}

}  // namespace pond::lineage
