// Folders of results under $XDG_CACHE_HOME/pond, each named by a digest of all that went into it. An entry is
// made under another name and renamed when whole, and never changes after that; one that has is made again.
// The least recently used go when the total passes the limit: 2 GB, or $POND_CACHE_LIMIT.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "support/error.hpp"
#include "support/fd.hpp"
#include "support/files.hpp"

namespace pond {

// While a copy of this lives, no process evicts the entry.
struct CacheEntry {
  fs::path folder;
  std::shared_ptr<Fd> lock;

  std::string key() const { return folder.filename(); }
  fs::path operator/(const char* name) const { return folder / name; }
};

// The entry for `key`. If there is none, `make` fills the empty folder that it is given; when it returns
// false or throws, nothing is kept.
std::optional<CacheEntry> cached(const std::string& key, const std::function<bool(const fs::path&)>& make);

fs::path cache_folder();
int64_t cache_limit();

// Whether it is in the cache, or among the files that a worker has received. No such file is ever rewritten.
bool is_in_cache(const fs::path& file);

// An entry's file of this name is checked by its size and time of change, and is not read for that.
constexpr const char* bulk_file = "bulk";

// Somebody has deleted an entry that was in use.
struct CacheLoss : ToolError {
  CacheLoss() : ToolError("files in {} were deleted while pond was using them", cache_folder().string()) {}
};

// Whether it says that a file of the cache is missing.
bool concerns_cache(const std::exception& error);

// Starts `work` again, a few times, if it misses a file of the cache.
template <class Work>
auto despite_cache_loss(const Work& work) {
  constexpr int most_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    try {
      return work();
    } catch (const std::runtime_error& error) {
      if (!concerns_cache(error)) throw;
      if (attempt == most_attempts) throw ToolError("{}", error.what());
    }
  }
}

}  // namespace pond
