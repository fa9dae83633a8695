// What the paired comparisons of one setting say, by its own objective. One without an interval says nothing.
#pragma once

#include "lineage/settings.hpp"
#include "model/ratio.hpp"

namespace pond::lineage {

// A comparison, as one of its two nodes sees it.
struct Pairing {
  int64_t comparison = 0;
  NodeId rival = 0;
  bool rival_counts = false;  // in the setting
  bool was_baseline = false;  // the node was A
  Ratio ratio;                // the node's time over the rival's
};

// Newest first.
std::vector<Pairing> pairings_of(Store& store, NodeId node, SettingId setting);

// The node's time over the other's: from their last comparison or, without one, along the shortest line of
// comparisons that joins them. Over several the ratios multiply, and so do the ends of their intervals.
std::optional<Ratio> paired_ratio(Store& store, NodeId node, NodeId other, SettingId setting);

Ratio inverse(const Ratio& ratio);

}  // namespace pond::lineage
