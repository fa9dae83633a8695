#include "history/best.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "lineage/pairings.hpp"
#include "lineage/queries.hpp"

namespace pond {
namespace {

using lineage::NodeId;
using lineage::Pairing;
using lineage::SettingId;

// The node's defeats by nodes that count, oldest first.
std::vector<Pairing> defeats_of(lineage::Store& store, NodeId node, SettingId setting) {
  std::vector<Pairing> defeats;
  std::set<NodeId> settled;
  for (const Pairing& pairing : pairings_of(store, node, setting)) {
    const Change change = pairing.ratio.change();
    if (change == Change::inconclusive || !settled.insert(pairing.rival).second) continue;
    if (change == Change::slower && pairing.rival_counts) defeats.push_back(pairing);
  }
  std::ranges::reverse(defeats);
  return defeats;
}

std::optional<NodeId> first_holder(lineage::Store& store, SettingId setting,
                                   std::optional<NodeId> challenger) {
  if (const auto holders = holders_of(store, setting, 1); !holders.empty()) return holders.front();
  for (const NodeId node : fastest(store, setting, 2))
    if (node != challenger) return node;
  return std::nullopt;
}

// Noise can make three nodes beat each other in a circle. The oldest of those results then gives way.
NodeId unbeaten_from(lineage::Store& store, NodeId start, SettingId setting,
                     std::optional<NodeId> challenger) {
  std::set<int64_t> given_way;
  std::vector<NodeId> line{start};
  std::vector<int64_t> steps;  // steps[i] is the comparison that leads on from line[i]
  while (true) {
    const auto defeats = defeats_of(store, line.back(), setting);
    const auto defeat = std::ranges::find_if(defeats, [&](const Pairing& one) {
      return one.rival != challenger && !given_way.contains(one.comparison);
    });
    if (defeat == defeats.end()) return line.back();
    steps.push_back(defeat->comparison);
    const auto again = std::ranges::find(line, defeat->rival);
    if (again == line.end()) {
      line.push_back(defeat->rival);
    } else {
      given_way.insert(*std::min_element(steps.begin() + (again - line.begin()), steps.end()));
      line = {start};
      steps.clear();
    }
  }
}

}  // namespace

std::optional<NodeId> best_node(lineage::Store& store, SettingId setting, std::optional<NodeId> challenger) {
  std::optional<NodeId> best;
  store.read([&] {
    const auto holder = first_holder(store, setting, challenger);
    if (holder) best = unbeaten_from(store, *holder, setting, std::nullopt);
    if (holder && best == challenger) best = unbeaten_from(store, *holder, setting, challenger);
  });
  return best;
}

std::vector<NodeId> ranked_nodes(lineage::Store& store, SettingId setting, size_t limit) {
  const auto best = best_node(store, setting);
  if (!best) return {};
  std::vector<NodeId> ranked{*best};
  std::set<NodeId> seen{*best};
  const std::function<void(NodeId)> place_after_its_victors = [&](NodeId node) {
    if (!seen.insert(node).second) return;
    for (const Pairing& defeat : defeats_of(store, node, setting)) place_after_its_victors(defeat.rival);
    ranked.push_back(node);
  };
  for (const NodeId node : fastest(store, setting, limit)) place_after_its_victors(node);
  ranked.resize(std::min(ranked.size(), limit));
  return ranked;
}

std::optional<NodeId> unmet_contender(lineage::Store& store, SettingId setting, NodeId best) {
  constexpr size_t most_candidates = 200;
  for (const NodeId node : fastest(store, setting, most_candidates)) {
    if (node == best) break;
    const auto change = local_change(store, node, best, setting);
    const bool is_unpaired = change && change->basis == lineage::TimeChange::Basis::times;
    const bool looks_faster = change && change->value < 0 && (is_unpaired || !change->within_noise);
    if (looks_faster && defeats_of(store, node, setting).empty() && !was_turned_down(store, node, setting))
      return node;
  }
  return std::nullopt;
}

std::string contender_notice(NodeId contender, NodeId best) {
  return fmt::format("{0} looks faster than the best, {1}, and has never met it; `pond try {0}` decides",
                     node_name(contender), node_name(best));
}

bool record_attempt(const Workspace& workspace, const Attempt& attempt) {
  auto store = write_store(workspace);
  bool holds = true;
  store.write([&] {
    const SettingId setting = add_setting(store, problem_of_node(store, attempt.node), attempt.setting);
    holds = !attempt.is_for_best || best_node(store, setting, attempt.node) == attempt.holder;
    if (attempt.comparison) add_comparison(store, *attempt.comparison);
    if (!holds) return;
    const bool has_won =
        attempt.decision == lineage::Decision::first || attempt.decision == lineage::Decision::better;
    const auto holder = has_won ? attempt.node : attempt.holder;
    add_decision(store, {setting, attempt.node, attempt.against, attempt.decision,
                         attempt.is_for_best ? holder : std::nullopt, attempt.dead_end});
  });
  return holds;
}

}  // namespace pond
