// Finds all the files that a job needs, and packs it.
#pragma once

#include <map>
#include <string>

#include "runner/ssh/packed_job.hpp"

namespace pond {

class Packer {
 public:
  // Forgets the texts of the job before. A file is hashed once, however many jobs name it.
  PackedJob pack(const Job& job);

  // A digest of the last packed job is in one of these two.
  const std::map<std::string, fs::path>& files() const { return files_; }
  const std::map<std::string, std::string>& texts() const { return texts_; }

 private:
  const std::string& digest_of(const fs::path& file);

  std::map<fs::path, std::string> digests_;
  std::map<std::string, fs::path> files_;
  std::map<std::string, std::string> texts_;
};

}  // namespace pond
