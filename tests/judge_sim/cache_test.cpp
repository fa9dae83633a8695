#include "judge_sim/build/cache.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {
namespace {

struct PrivateCache {
  PrivateCache() {
    setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    setenv("POND_CACHE_LIMIT", "25KB", 1);
  }
  ~PrivateCache() {
    setenv("XDG_CACHE_HOME", before.c_str(), 1);
    unsetenv("POND_CACHE_LIMIT");
  }

  CacheEntry fetch(const std::string& key) {
    return *cached(key, [&](const fs::path& entry) {
      ++made;
      write_file(entry / "data", std::string(10'000, 'x'));
      return true;
    });
  }

  fs::path before = xdg_folder("XDG_CACHE_HOME", ".cache");
  TempDir folder;
  int made = 0;
};

}  // namespace

TEST_CASE("an entry is made once, and again if it is found short") {
  PrivateCache cache;
  cache.fetch("a");
  fs::resize_file(cache.fetch("a") / "data", 5);
  CHECK(cache.made == 1);
  CHECK(fs::file_size(cache.fetch("a") / "data") == 10'000);
  CHECK(cache.made == 2);
}

TEST_CASE("a full disk leaves no entry") {
  const PrivateCache cache;
  const auto fill_disk = [](const fs::path& entry) {
    write_file(entry / "data", "half");
    Fd::open("/dev/full", O_WRONLY).write_all("the rest", "data");
    return true;
  };
  CHECK_THROWS_AS(cached("a", fill_disk), ToolError);
  CHECK(entries_of(cache_folder()).empty());
}

TEST_CASE("the cache keeps to its limit, but not by evicting what is in use") {
  PrivateCache cache;
  const CacheEntry held = cache.fetch("held");
  for (const char* key : {"a", "b", "c", "d"}) cache.fetch(key);
  CHECK(entries_of(cache_folder()) == std::vector<fs::path>{cache_folder() / "d", held.folder});
}

TEST_CASE("the cache stays near its limit when entries are too small for each to make room") {
  constexpr int entry_bytes = 10'000, entries_that_fit = 500;
  PrivateCache cache;
  setenv("POND_CACHE_LIMIT", (std::to_string(entries_that_fit * entry_bytes) + "B").c_str(), 1);
  for (int i = 0; i < entries_that_fit + 100; ++i) cache.fetch(std::to_string(i));
  CHECK(entries_of(cache_folder()).size() <= entries_that_fit + 10);
  CHECK(entries_of(cache_folder()).size() >= entries_that_fit - 10);
}

}  // namespace pond
