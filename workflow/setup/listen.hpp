// Problems that arrive from the browser.
#pragma once

#include <string>
#include <string_view>

#include "workspace/workspace.hpp"

namespace pond {

struct ReceivedProblem {
  std::string id;
  std::string title;
  fs::path folder;
  size_t tests = 0;
  bool is_new = true;  // or else its folder was there, and is left as it was
};

// Makes a folder in the workspace's solutions/ from a message of Competitive Companion, whole or not at all.
// If another problem has its id, it gets the next free one: "a-sum-2".
ReceivedProblem receive_problem(const Workspace& workspace, std::string_view message);

}  // namespace pond
