// The headers of the programs that come with a problem, whose compiler reads only what it is allowed to.
#pragma once

#include <vector>

#include "model/problem.hpp"
#include "support/files.hpp"

namespace pond {

// Lets each of the problem's programs read these folders, and include from them after its own.
void add_include_folders(Problem& problem, const std::vector<fs::path>& folders);

}  // namespace pond
