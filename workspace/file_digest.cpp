#include "workspace/file_digest.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <ctime>

#include "judge_sim/build/cache.hpp"
#include "support/hash.hpp"

namespace pond {

// A file is known by its inode and its time of change. One that has only just changed could change again
// within the same tick of that clock.
std::string remembered_digest(const fs::path& file, const std::string& kind,
                              const std::function<std::string()>& compute) {
  constexpr off_t large_bytes = 256 << 10;
  constexpr time_t settled_seconds = 2;
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || status.st_size < large_bytes ||
      std::time(nullptr) - status.st_ctime < settled_seconds)
    return compute();
  const std::string stamp = fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                        status.st_ctim.tv_nsec);
  const auto entry = cached(fingerprint({kind, file, stamp}), [&](const fs::path& folder) {
    write_file(folder / "digest", compute());
    return true;
  });
  return read_file(*entry / "digest");
}

}  // namespace pond
