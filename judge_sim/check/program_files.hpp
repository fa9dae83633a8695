// The files that decide what a problem's own programs do, in any language. Settings, the keys of generated
// tests, snapshots, ssh and `watch` all take them from here.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/problem.hpp"
#include "support/files.hpp"

namespace pond {

struct ProgramFiles {
  std::set<fs::path> code;  // the program's file or all in its folder, and the headers that they may include
  std::set<fs::path> loaded;  // the modules and data that it names, and so may read while it runs
};

ProgramFiles files_of(const JuryProgram& program);

// The files beside a generator that its arguments name.
std::set<fs::path> files_named_by(const Recipe& recipe);

// Of every program that judging the problem's cases can start. `driver_folders` is the driver's include path.
std::set<fs::path> program_files(const Problem& problem, const std::vector<fs::path>& driver_folders);

// Of their names and bytes, for a key of the cache. It is "" for no files.
std::string digest_of_files(const std::set<fs::path>& files);

// Tells whether any of some files has been saved or deleted since this was made.
class FileStamps {
 public:
  explicit FileStamps(const std::set<fs::path>& files);
  bool are_current() const;

 private:
  std::map<fs::path, std::string> stamps_;
};

}  // namespace pond
