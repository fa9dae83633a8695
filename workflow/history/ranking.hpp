// The accepted nodes of a problem, the best first: in one setting, or on the online judge.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lineage/queries.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// An empty field matches any setting. Of those that match, that of "@best" is taken before any other, then
// one with the problem's present tests, and then the one used last. A problem without local runs is ranked
// online.
struct RankRequest {
  std::string problem;
  bool online = false;
  std::string machine{};   // its name, or a part of it
  std::string profile{};   // online, it names the judge
  std::string compiler{};  // likewise
  std::string language{};
};

struct Ranking {
  std::string problem;
  std::optional<lineage::StoredSetting> setting{};  // unset: online
  std::vector<lineage::Node> nodes{};
  std::optional<lineage::NodeId> contender{};    // see unmet_contender
  bool is_current = false;                       // the setting is that of "@best"
  bool tests_changed = false;                    // since the setting's runs
  std::vector<lineage::StoredSetting> others{};  // with the same tests
  std::vector<std::string> judges{};  // that have accepted a node; an online ranking is the first one's
};

Ranking rank_nodes(const Workspace& workspace, const RankRequest& request, size_t limit);

}  // namespace pond
