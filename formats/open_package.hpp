// The package that this thread is loading. The functions through which readers find and read files consult
// it, so that no reader has to: they stay within the problem's reach, and list each folder only once.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/reach.hpp"
#include "support/files.hpp"

namespace pond {

class OpenPackage {
 public:
  explicit OpenPackage(Reach reach);
  OpenPackage(const OpenPackage&) = delete;
  OpenPackage& operator=(const OpenPackage&) = delete;
  ~OpenPackage();

  // Throws an InputError if a package is open, and may not read the path.
  static void require(const fs::path& path);

  // The first entry of `folder` that has this name in any letter case.
  static std::optional<fs::path> find_in_any_case(const fs::path& folder, const std::string& name);

 private:
  using Listing = std::map<std::string, fs::path>;  // by the name in lower case

  Reach reach_;
  std::map<std::string, Listing> listings_;  // by folder
  OpenPackage* outer_;
};

}  // namespace pond
