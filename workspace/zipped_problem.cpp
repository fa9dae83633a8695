#include "workspace/zipped_problem.hpp"

#include <sys/stat.h>

#include <map>

#include "formats/archive.hpp"
#include "formats/problem_folder.hpp"
#include "formats/problem_reach.hpp"
#include "judge_sim/build/cache.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

fs::path unpacked_copy(const fs::path& zip) {
  struct stat status{};
  if (stat(zip.c_str(), &status) != 0) throw_errno("read " + display_path(zip));
  const std::string key = fingerprint({"zip 2", zip,
                                       fmt::format("{} {} {}.{}", status.st_ino, status.st_size,
                                                   status.st_ctim.tv_sec, status.st_ctim.tv_nsec)});
  // A Problem is plain data, and so cannot hold the lock that keeps its files from being evicted.
  static std::map<std::string, CacheEntry> in_use;
  CacheEntry& entry = in_use[key];
  if (entry.folder.empty() || !fs::exists(entry.folder))
    entry = *cached(key, [&](const fs::path& staging) {
      log::progress("unpacking " + display_path(zip));
      fs::create_directory(staging / "files");
      unpack_zip(zip, staging / "files");
      return true;
    });
  return fs::canonical(entry / "files");
}

}  // namespace

bool is_zip_file(const fs::path& path) {
  std::error_code unreachable;
  const std::string extension = lower(path.extension().string());
  return (extension == ".zip" || extension == ".kpp") && fs::is_regular_file(path, unreachable);
}

Problem load_zipped_problem(const fs::path& zip) {
  const fs::path archive = fs::canonical(zip);
  const fs::path copy = unpacked_copy(archive);
  try {
    Problem problem = load_problem(unwrapped(copy), reach_of_archive(copy));
    problem.id = archive.stem();
    problem.archive = archive;
    return problem;
  } catch (const InputError& error) {  // it names files in the cache, which the user knows as the archive's
    std::string message = error.what();
    const std::string shown = display_path(copy);
    for (size_t at = message.find(shown); at != std::string::npos; at = message.find(shown, at + 1))
      message.replace(at, shown.size(), display_path(archive));
    throw InputError("{}", message);
  }
}

}  // namespace pond
