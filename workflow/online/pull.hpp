// Fetching submissions into the store. Each is stored as it arrives, so a pull that fails keeps what it has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lineage/queries.hpp"
#include "workflow/online/online.hpp"
#include "workspace/workspace.hpp"

namespace pond {

struct PullRequest {
  std::string what;  // JUDGE:ID, or a problem
  std::string profile;
  SiteOptions site;

  // For a submission.
  bool ancestors = false;
  std::optional<int64_t> most_ancestors;
  std::string problem;  // in place of the one that the site names

  // For a problem.
  bool board_only = false;
  std::string account;  // in place of the one that is logged in
};

struct Pulled {
  std::optional<lineage::NodeId> node;  // of the submission that was asked for
  std::vector<lineage::Node> nodes;
};

Pulled pull(const Workspace& workspace, const PullRequest& request);

}  // namespace pond
