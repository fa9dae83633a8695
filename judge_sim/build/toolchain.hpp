// A compiler, run in a sandbox, with its results cached.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/build/cache.hpp"
#include "model/profile.hpp"

namespace pond {

struct CompilerJob {
  std::vector<std::string> arguments;
  std::string text{};                // if not empty, it is the file `source` in the compiler's folder
  std::vector<fs::path> readable{};  // what it may read besides the toolchain
  std::string depends_on{};          // whatever else decides the result
  CompilerLimits limits{};
};

struct Compiled {
  std::optional<CacheEntry> entry;  // unset if the compiler failed
  std::string messages;

  fs::path file() const { return *entry / "output"; }
};

// Changes whenever the file does.
std::string file_stamp(const fs::path& file);

class Toolchain {
 public:
  // The profile's compiler or, when that is not installed, g++.
  explicit Toolchain(const Profile& profile);
  static const Toolchain& system();

  const std::string& name() const { return name_; }   // "g++ 9.3.0"
  const fs::path& prefix() const { return prefix_; }  // "/usr"
  bool stands_in() const { return stands_in_; }

  // Compiles or links to one file. It is made again when any file that the preprocessor read has changed.
  // A failure that is this machine's and not the source's, such as a full disk, is a ToolError.
  Compiled run(const CompilerJob& job) const;

 private:
  Compiled run_once(const CompilerJob& job) const;
  bool invoke(const CompilerJob& job, const fs::path& folder, std::string& messages) const;

  fs::path program_;
  fs::path prefix_;
  std::string name_;
  std::string identity_;
  bool stands_in_ = false;
};

}  // namespace pond
