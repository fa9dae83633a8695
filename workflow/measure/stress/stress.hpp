// Looking for an input on which a source is wrong, and making that input small.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflow/measure/stress/target.hpp"

namespace pond {

struct Stressed {
  std::string label;
  int64_t runs = 0;  // until the first failure, which counts too
  int64_t search_ns = 0;
  bool interrupted = false;  // by Ctrl-C; a failure may then be larger than it need be
  std::optional<Finding> failure;
  std::vector<std::string> repeat;  // the command that shows the failure again
};

Stressed stress_source(const Workspace& workspace, const StressRequest& request);

// All that follows the building of the target. A failure that is saved ends the source's rank.
Stressed stress_target(const Workspace& workspace, const StressTarget& target, const Source& source,
                       const StressRequest& request);

}  // namespace pond
