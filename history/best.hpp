// Which source is the best of a setting?
//
// A node counts while its last official run is accepted and no saved case refutes it. One node has beaten
// another if the last comparison of the two that showed a difference says so. The best is found from the last
// holder that still counts, by going to whichever counting node beat it first, and so on. Until a try has
// made a holder, the search starts from the lowest time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/store.hpp"
#include "lineage/decisions.hpp"
#include "lineage/experiments.hpp"

namespace pond {

// With a `challenger`, it is the node that this has to beat: the challenger itself only if it is the holder.
std::optional<lineage::NodeId> best_node(lineage::Store& store, lineage::SettingId setting,
                                         std::optional<lineage::NodeId> challenger = std::nullopt);

// The nodes that count: the best, and then the fastest of those that no other in the list has beaten.
std::vector<lineage::NodeId> ranked_nodes(lineage::Store& store, lineage::SettingId setting, size_t limit);

// The fastest node whose time is lower than the best's, and which has neither met the best nor lost to
// another.
std::optional<lineage::NodeId> unmet_contender(lineage::Store& store, lineage::SettingId setting,
                                               lineage::NodeId best);
std::string contender_notice(lineage::NodeId contender, lineage::NodeId best);

// One meeting of a node that is tried.
struct Attempt {
  Setting setting;
  lineage::NodeId node = 0;
  std::optional<lineage::NodeId> against{};
  lineage::Decision decision = lineage::Decision::first;
  bool is_for_best = false;
  std::optional<lineage::NodeId> holder{};  // the best when they met, if there was one
  std::optional<lineage::Comparison> comparison{};
  std::optional<lineage::Note> dead_end{};
};

// Stores the comparison and the decision in one transaction. If the attempt was for the best, and the holder
// has changed, it stores no decision and returns false.
bool record_attempt(const Workspace& workspace, const Attempt& attempt);

}  // namespace pond
