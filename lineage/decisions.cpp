#include "lineage/decisions.hpp"

#include <algorithm>

namespace pond::lineage {

std::string_view to_string(Decision decision) {
  constexpr std::string_view names[] = {"first", "better", "worse", "inconclusive", "same_code", "failed"};
  return names[static_cast<int>(decision)];
}

void add_decision(Store& store, const Decided& decided) {
  if (decided.dead_end || decided.holder == decided.node)
    store.run(
        "UPDATE note SET dead_end = 0 WHERE id IN (SELECT note FROM decision WHERE node = ? AND setting = ?)",
        {decided.node, decided.setting});
  const auto note = decided.dead_end ? std::optional(add_note(store, *decided.dead_end)) : std::nullopt;
  store.run(
      "INSERT INTO decision (setting, node, against, decision, note, holder) VALUES (?, ?, ?, ?, ?, ?)",
      {decided.setting, decided.node, decided.against, to_string(decided.decision), note, decided.holder});
}

void void_losses_to_wrong_nodes(Store& store, NodeId of_problem) {
  store.run(R"sql(
    UPDATE note SET dead_end = 0 WHERE dead_end AND id IN (
      SELECT note FROM setting CROSS JOIN decision ON decision.setting = setting.id
      WHERE problem = ? AND decision = 'worse'
        AND NOT EXISTS (SELECT 1 FROM timing WHERE timing.node = against AND timing.setting = setting.id)))sql",
            {problem_of_node(store, of_problem)});
}

std::vector<NodeId> holders_of(Store& store, SettingId setting, size_t limit) {
  std::vector<NodeId> holders;
  store.scan(
      "SELECT holder FROM decision CROSS JOIN timing ON timing.node = holder AND timing.setting = ?1 "
      "WHERE decision.setting = ?1 ORDER BY id DESC",
      {setting}, [&](Row& row) {
        if (const NodeId holder = row.integer(); std::ranges::count(holders, holder) == 0)
          holders.push_back(holder);
        return holders.size() < limit;
      });
  return holders;
}

std::vector<Succession> successions_of(Store& store, SettingId setting, size_t limit) {
  return store.all(R"sql(
    SELECT node, against FROM decision WHERE setting = ?1 AND decision = 'better' AND holder = node
      AND (SELECT count(*) FROM timing WHERE timing.node IN (holder, against) AND timing.setting = ?1) = 2
    ORDER BY id DESC LIMIT ?2)sql",
                   {setting, limit}, [](Row& row) { return Succession{row.integer(), row.integer()}; });
}

bool was_turned_down(Store& store, NodeId node, SettingId setting) {
  return store
      .integer(
          "SELECT 1 FROM decision CROSS JOIN timing ON timing.node = against AND timing.setting = ?2 "
          "WHERE decision.node = ?1 AND +decision.setting = ?2 AND decision IN ('worse', 'same_code') AND "
          "against != ?1",
          {node, setting})
      .has_value();
}

}  // namespace pond::lineage
