// Nodes, as the history commands print them.
#pragma once

#include "cli/print/table.hpp"
#include "history/naming.hpp"
#include "lineage/queries.hpp"
#include "support/json.hpp"

namespace pond {

std::string node_names(const std::vector<lineage::NodeId>& nodes);          // "@12 @7"
std::string change_text(const std::optional<lineage::TimeChange>& change);  // or ""
Cell change_cell(const std::optional<lineage::TimeChange>& change);
std::string verdict_text(const lineage::Node& node);  // or ""
// What follows the verdict of a run that is not official, or else "".
const char* run_remark(bool official, bool cut_short);
// Of these settings, each by the parts in which they differ: "" for all if they are one.
std::vector<std::string> setting_differences(const std::vector<lineage::StoredSetting>& settings);
// "ring16:unroll=16 @fast · wider tile". It ends with the message, cut to this length.
constexpr size_t longest_described_message = 100;
std::string describe(const lineage::Node& node);

// One row for each node. `before` is a first column, or empty.
std::string node_table(const std::vector<lineage::Node>& nodes, const std::vector<std::string>& before = {});

// Adds change, change_basis, change_low, change_high and within_noise.
Json with_change(Json object, const std::optional<lineage::TimeChange>& change);
Json node_json(const lineage::Node& node);
Json nodes_json(const std::vector<lineage::Node>& nodes);

}  // namespace pond
