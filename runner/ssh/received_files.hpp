// The files that other machines have sent to this one.
//
//   files/DIGEST     each file, once
//   trees/KEY/...    one problem's programs, at the paths that they have on the sender
//
// The same programs always get the same tree, so what is compiled from them stays in the cache.
#pragma once

#include <string>
#include <string_view>

#include "runner/ssh/packed_job.hpp"

namespace pond {

class ReceivedFiles {
 public:
  // Removes what has not been used for two weeks.
  explicit ReceivedFiles(const fs::path& folder = xdg_folder("XDG_CACHE_HOME", ".cache") / "pond-worker");

  // False too for a file that has been written to since it came.
  bool has(const std::string& digest) const;

  // Bytes that have another digest are a ToolError.
  void add(const std::string& digest, std::string_view bytes) const;

  fs::path tree_of(const PackedJob& packed) const;

  // The job, with its files at paths of this machine. The folder must have them all.
  Job unpack(const PackedJob& packed) const;

 private:
  fs::path files_;
  fs::path trees_;
};

}  // namespace pond
