// The bytes that a snapshot has seen, kept by their digests, so that a run is not disturbed by what is saved,
// truncated or deleted meanwhile. A small file is kept in this process's memory. A large one is copied into
// the cache, once for each version of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "judge_sim/build/cache.hpp"
#include "judge_sim/check/test_text.hpp"

namespace pond {

enum class Reading { exactly, as_test };  // by TestText::exactly, or by TestText::from_file

// The SHA-256 of the file as it is now. That of a large file is remembered until the file changes.
std::string digest_of_file(const fs::path& file, Reading reading);

// One snapshot's files. They may fill half of the cache, and past that only their digests are taken.
class FileKeeper {
 public:
  std::string keep(const fs::path& file, Reading reading);  // gives the digest

 private:
  int64_t room_ = cache_limit() / 2;
};

struct KeptFile {
  TestText text;
  std::optional<CacheEntry> entry{};  // that holds it
};

// The bytes that had this digest, or with an empty digest the file as it is now. If no copy is left and the
// file has changed, that is a ToolError.
KeptFile kept_file(const fs::path& file, const std::string& digest, Reading reading);

}  // namespace pond
