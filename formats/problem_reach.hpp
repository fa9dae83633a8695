// The one rule for what a problem may read. An archive gets nothing outside itself. A folder also gets the
// repository or workspace that holds it, unless that is the home folder, and the folders that the user names.
#pragma once

#include <vector>

#include "model/problem.hpp"
#include "support/files.hpp"

namespace pond {

struct UserFolders {
  fs::path workspace = fs::current_path();
  std::vector<fs::path> named{};   // by -I, or under `include` in pond.toml
  std::vector<fs::path> listed{};  // under `problems`
};

// For a problem in `folder`, or for a program of the user's there, such as the one that --checker names.
Reach reach_of_folder(const fs::path& folder, const UserFolders& user = {});
Reach reach_of_archive(const fs::path& unpacked);

// Throws an InputError if any of the problem's files is outside its reach.
void require_within_reach(Problem& problem);

// Gives each of the problem's programs the problem's reach.
void share_reach(Problem& problem);

}  // namespace pond
