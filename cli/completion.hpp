// What the shells' completion scripts get from `pond --complete [COMMAND] WORD`.
#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace pond {

// Problems, the variants of the one that `word` names, and tags.
std::vector<std::string> source_names(const Workspace& workspace, const std::string& word);

}  // namespace pond
