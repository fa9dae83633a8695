// A job for a machine that shares no disk with this one. Its files are named by their SHA-256, so that each
// travels once.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runner/job.hpp"

namespace pond {

struct PackedJob {
  Job job;  // a digest stands in place of each text of its sources, and of each path of a test

  // The problem's own programs, with all that they include. They find each other by their paths, so the other
  // side lays them out as they lie here, under a folder of its own.
  std::map<fs::path, std::string> programs;
  std::vector<fs::path> folders;  // that must exist there, even if empty

  std::set<std::string> digests() const;
};

}  // namespace pond
