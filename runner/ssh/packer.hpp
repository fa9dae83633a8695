// Finds all the files that a job needs, and packs it.
#pragma once

#include <map>
#include <string>

#include "judge_sim/check/kept_files.hpp"
#include "runner/ssh/packed_job.hpp"

namespace pond {

class Packer {
 public:
  struct File {
    fs::path path;
    Reading reading = Reading::exactly;
  };

  // Forgets the texts of the job before. Files are as the job's snapshot has kept them.
  PackedJob pack(const Job& job);

  // For a digest of the last packed job.
  TestText bytes_of(const std::string& digest) const;

  const std::map<std::string, File>& files() const { return files_; }  // by digest

 private:
  std::string offer(const fs::path& file, std::string digest, Reading reading);

  std::map<std::string, File> files_;
  std::map<std::string, std::string> texts_;
};

}  // namespace pond
