#include "lineage/refutations.hpp"

#include <fmt/format.h>

namespace pond::lineage {
namespace {

// The nodes of the same problem and code as node ?1, itself among them.
constexpr std::string_view same_code_nodes = R"sql((
  SELECT twin.id FROM node AS own CROSS JOIN node AS twin USING (token_key)
  WHERE own.id = ?1 AND +twin.problem = own.problem
  UNION
  SELECT twin.node FROM run AS own CROSS JOIN run AS twin USING (code_sha256) CROSS JOIN node ON node.id = twin.node
  WHERE own.node = ?1 AND code_sha256 != '' AND +problem = (SELECT problem FROM node WHERE id = ?1)))sql";

}  // namespace

void add_refutation(Store& store, NodeId node, std::string_view test, std::string_view profile) {
  store.run("INSERT OR IGNORE INTO refutation VALUES (?, ?, ?)", {node, test, profile});
  store.run(fmt::format("DELETE FROM timing WHERE node IN {} AND setting IN "
                        "(SELECT id FROM setting WHERE ?2 IN ('', profile))",
                        same_code_nodes),
            {node, profile});
}

std::optional<std::string> refuting_case(Store& store, NodeId node, std::string_view profile) {
  return store.first(
      fmt::format("SELECT test FROM refutation WHERE node IN {} AND profile IN ('', ?2)", same_code_nodes),
      {node, profile}, [](Row& row) { return row.text(); });
}

void lift_refutation(Store& store, NodeId node, std::string_view test, std::string_view profile) {
  store.run(fmt::format("DELETE FROM refutation WHERE node IN {} AND test = ?2 AND profile IN ('', ?3)",
                        same_code_nodes),
            {node, test, profile});
}

}  // namespace pond::lineage
