// A problem in the workspace's solutions/, from a template or as a copy of another.
#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace pond {

struct NewProblemRequest {
  std::string id;
  bool stdio = false;      // which template
  std::string original{};  // the problem to copy, in place of a template
};

struct NewProblem {
  std::string id;
  fs::path folder;
  std::vector<std::string> files{};  // sorted, and relative to the folder
};

// A copy gets its own copies of the shared headers that its kernels include. The folder appears whole or not
// at all.
NewProblem make_problem(const Workspace& workspace, const NewProblemRequest& request);

}  // namespace pond
