// All that `pond report` shows, read from the store.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/diff/diff.hpp"
#include "lineage/inspections.hpp"
#include "workflow/history/browse.hpp"

namespace pond::report {

struct Card : NodeRecord {
  bool rival = false;              // submitted by an account that is not the user's
  std::optional<SourceDiff> diff;  // against its first parent, if both have sources that are small enough
  std::optional<lineage::StoredInspection> inspection;  // its last
};

struct TimedNode {
  lineage::NodeId node = 0;
  int64_t time_ns = 0;
  std::string label;       // "@12", "JUDGE:ID by alice"
  bool is_record = false;  // the line of the best passes through it
};

// Accepted times that may be compared: the user's submissions to one judge, or the nodes of one setting.
struct Progress {
  std::string judge{};
  std::optional<Setting> setting{};
  std::vector<TimedNode> times{};  // oldest first
  std::optional<TimedNode> best{};
  std::optional<TimedNode> best_rival{};
  std::string notice{};  // of a node that looks faster than the best
};

struct SweptKnobs {
  lineage::StoredSweep stored;
  std::vector<SweepVariant> variants;
};

struct Section {
  std::string problem;
  std::vector<Card> cards{};  // newest first
  bool has_more = false;
  std::vector<Progress> online{};    // for each judge
  std::vector<Progress> local{};     // for each profile, in the setting of "@best" or the one used last
  std::vector<SweptKnobs> sweeps{};  // the latest
};

// A section for the problem or, if that is empty, for each one. The user's accounts are those that submitted
// a node that was made here, and `account` or else those that are logged in.
std::vector<Section> gather(const Workspace& workspace, const std::string& problem,
                            const std::string& account, size_t most_nodes);

}  // namespace pond::report
