#pragma once

#include <filesystem>
#include <vector>

#include "formats/format.hpp"

namespace pond {

// A folder in any format that pond knows. One that fits none is an InputError that lists what was looked for.
// So is one with a file outside `reach`, which by default is that of any folder.
Problem load_problem(const std::filesystem::path& folder, const Reach& reach);
Problem load_problem(const std::filesystem::path& folder);

// The folders that describe a problem: `folder` itself, or those down to `depth` levels below it.
std::vector<std::filesystem::path> problems_under(const std::filesystem::path& folder, int depth);

}  // namespace pond
