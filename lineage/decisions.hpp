// What `pond try` decided. history/best.hpp says which node that makes the best.
#pragma once

#include "lineage/notes.hpp"
#include "lineage/settings.hpp"

namespace pond::lineage {

enum class Decision { first, better, worse, inconclusive, same_code, failed };

std::string_view to_string(Decision decision);  // as it is spelled here

struct Decided {
  SettingId setting = 0;
  NodeId node = 0;
  std::optional<NodeId> against{};
  Decision decision = Decision::first;
  std::optional<NodeId> holder{};  // the best afterwards, if that was at stake
  std::optional<Note> dead_end{};
};

// Becoming the best, or a new dead end, turns the dead ends of the node's earlier tries in the setting into
// plain notes. Must run inside Store::write.
void add_decision(Store& store, const Decided& decided);

// Turns into plain notes the dead ends of nodes that lost to one which no longer counts. Must run inside
// Store::write.
void void_losses_to_wrong_nodes(Store& store, NodeId of_problem);

// The nodes that have been the best by a decision and still count, the latest first.
std::vector<NodeId> holders_of(Store& store, SettingId setting, size_t limit);

struct Succession {
  NodeId node = 0;
  NodeId from = 0;
};

// The wins that made a node the best, the latest first. Only those between nodes that still count are listed.
std::vector<Succession> successions_of(Store& store, SettingId setting, size_t limit);

// Whether a try of the node has shown it to be no better than some node that still counts.
bool was_turned_down(Store& store, NodeId node, SettingId setting);

}  // namespace pond::lineage
