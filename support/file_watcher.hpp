// Tells when files are saved, made or deleted. It watches every folder on the way to them, since editors save
// by renaming a new file over the old one, and git replaces whole folders.
#pragma once

#include <chrono>
#include <map>
#include <set>

#include "support/fd.hpp"
#include "support/files.hpp"

namespace pond {

class FileWatcher {
 public:
  FileWatcher();

  // Neither the files nor their folders need exist. After each change add them again, for the sake of folders
  // that are new.
  void add(const std::set<fs::path>& files);

  // Returns true at the first change since it last did, and false if there is none within `patience`.
  bool wait(std::chrono::milliseconds patience);

 private:
  struct Folder {
    fs::path path;
    std::set<fs::path> names;
  };

  bool read_events();

  Fd events_;
  std::map<int, Folder> folders_;  // by their watches
};

}  // namespace pond
