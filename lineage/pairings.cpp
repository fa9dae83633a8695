#include "lineage/pairings.hpp"

#include <deque>
#include <map>

namespace pond::lineage {
namespace {

constexpr size_t most_nodes_searched = 4096;
constexpr Ratio exactly_one{1, 1.0, 1.0};

Ratio product_of(const Ratio& one, const Ratio& other) {
  return {one.median * other.median, *one.low * *other.low, *one.high * *other.high, one.pairs + other.pairs};
}

// A node that `pond try` found to have another's code is joined to that one by a ratio of 1.
std::vector<Pairing> links_of(Store& store, NodeId node, SettingId setting) {
  std::vector<Pairing> links = pairings_of(store, node, setting);
  for (const NodeId twin : store.integers(
           "SELECT against FROM decision WHERE node = ? AND +setting = ? AND decision = 'same_code'",
           {node, setting}))
    links.push_back({.rival = twin, .ratio = exactly_one});
  return links;
}

}  // namespace

Ratio inverse(const Ratio& ratio) {
  if (!ratio.low || !ratio.high) return {.median = 1 / ratio.median, .pairs = ratio.pairs};
  return {1 / ratio.median, 1 / *ratio.high, 1 / *ratio.low, ratio.pairs};
}

std::vector<Pairing> pairings_of(Store& store, NodeId node, SettingId setting) {
  return store.all(R"sql(
    SELECT id, a + b - ?1, EXISTS (SELECT 1 FROM timing WHERE node = a + b - ?1 AND setting = ?2), a = ?1,
           ratio, low, high, pairs
    FROM comparison WHERE (a = ?1 OR b = ?1) AND a != b AND +setting = ?2 AND low > 0
      AND objective = (SELECT objective FROM setting WHERE id = ?2)
    ORDER BY id DESC)sql",
                   {node, setting}, [](Row& row) {
                     Pairing pairing{
                         row.integer(),
                         row.integer(),
                         row.flag(),
                         row.flag(),
                         {row.number(), row.number(), row.number(), static_cast<size_t>(row.integer())}};
                     if (pairing.was_baseline) pairing.ratio = inverse(pairing.ratio);
                     return pairing;
                   });
}

std::optional<Ratio> paired_ratio(Store& store, NodeId node, NodeId other, SettingId setting) {
  // The search from the node ends at the other one, or at one of its neighbours: each with its time over the
  // other's.
  std::map<NodeId, Ratio> goals{{other, exactly_one}};
  for (const Pairing& link : links_of(store, other, setting)) goals.emplace(link.rival, inverse(link.ratio));
  std::map<NodeId, Ratio> reached{{node, exactly_one}};  // the node's time over each
  for (std::deque<NodeId> queue{node}; !queue.empty() && reached.size() < most_nodes_searched;
       queue.pop_front()) {
    const NodeId next = queue.front();
    if (goals.contains(next)) return product_of(reached.at(next), goals.at(next));
    for (const Pairing& link : links_of(store, next, setting))
      if (reached.emplace(link.rival, product_of(reached.at(next), link.ratio)).second)
        queue.push_back(link.rival);
  }
  return std::nullopt;
}

}  // namespace pond::lineage
