#include "judge_sim/build/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>

#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr const char* size_file = ".size";  // of the entry's other files, together
constexpr const char* list_file = ".list";

// A larger file is known by its time of change: reading 400 MB of tests again would outlast their runs.
constexpr int64_t largest_digested_file = 8 << 20;

struct Listing {
  std::string text;  // changes when any file does
  int64_t bytes = 0;
};

void add_files(const fs::path& folder, Listing& listing) {
  for (const auto& file : entries_of(folder)) {
    struct stat status{};
    if (file.filename() == size_file || file.filename() == list_file || lstat(file.c_str(), &status) != 0)
      continue;
    if (S_ISDIR(status.st_mode)) add_files(file, listing);
    if (!S_ISREG(status.st_mode)) continue;
    const std::string content = status.st_size <= largest_digested_file && file.filename() != bulk_file
                                    ? sha256(read_file(file))
                                    : fmt::format("{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    listing.text += fmt::format("{} {} {:o} {}\n", file.filename().string(), status.st_size,
                                status.st_mode & S_IRWXU, content);
    listing.bytes += status.st_size;
  }
}

Listing list_files(const fs::path& entry) {
  Listing listing;
  add_files(entry, listing);
  return listing;
}

void seal(const fs::path& entry) {
  const Listing listing = list_files(entry);
  Fd::open(entry / list_file, O_WRONLY | O_CREAT).write_all(listing.text, "to the cache");
  Fd::open(entry / size_file, O_WRONLY | O_CREAT)
      .write_all(std::to_string(listing.bytes + listing.text.size()), "to the cache");
}

bool is_whole(const fs::path& entry) {
  try {
    return read_file(entry / list_file) == list_files(entry).text;
  } catch (const Error&) {
    return false;
  }
}

// 0 for an entry that was never finished.
int64_t bytes_in(const fs::path& entry) {
  try {
    return parse_number<int64_t>(read_file(entry / size_file)).value_or(0);
  } catch (const Error&) {
    return 0;
  }
}

Fd lock_folder(const fs::path& folder, int how) {
  Fd lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A file system without locks, as some network ones are, still serves.
  if (lock && flock(lock.get(), how) != 0 && errno == EWOULDBLOCK) return {};
  return lock;
}

// Renames first, so that nobody sees half an entry.
void discard(const fs::path& entry) {
  const TempDir bin(entry.parent_path());
  std::error_code already_gone;
  fs::rename(entry, bin / "entry", already_gone);
}

void evict_beyond_limit() {
  struct Found {
    time_t used;
    int64_t bytes;
    fs::path folder;
  };
  std::vector<Found> entries;
  int64_t total = 0;
  for (const auto& folder : entries_of(cache_folder())) {
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0) continue;
    // A hidden folder is being made, unless it is old and nobody holds it.
    const bool unfinished = folder.filename().string().starts_with('.');
    if (unfinished && status.st_mtime + 60 > time(nullptr)) continue;
    entries.push_back({unfinished ? 0 : status.st_mtime, bytes_in(folder), folder});
    total += entries.back().bytes;
  }
  std::ranges::sort(entries, {}, &Found::used);
  for (const auto& entry : entries) {
    if (entry.used != 0 && total <= cache_limit()) break;
    if (const Fd lock = lock_folder(entry.folder, LOCK_EX | LOCK_NB)) {
      discard(entry.folder);
      total -= entry.bytes;
    }
  }
}

// Looking over thousands of entries takes longer than a link does. So it is done once for each 256th of the
// limit that is added, on average: an entry's name serves as its lot.
bool draws_eviction(const fs::path& entry) {
  const int64_t between_evictions = cache_limit() / 256 + 1;
  const size_t lot = std::hash<std::string>()(entry.filename());
  return static_cast<int64_t>(lot % between_evictions) < bytes_in(entry);
}

std::optional<CacheEntry> open_entry(const fs::path& folder) {
  Fd lock = lock_folder(folder, LOCK_SH);
  if (!lock) return std::nullopt;
  if (!is_whole(folder)) {
    discard(folder);
    return std::nullopt;
  }
  futimens(lock.get(), nullptr);
  return CacheEntry{folder, std::make_shared<Fd>(std::move(lock))};
}

std::optional<CacheEntry> find_or_make(const fs::path& folder,
                                       const std::function<bool(const fs::path&)>& make) {
  if (auto entry = open_entry(folder)) return entry;

  fs::create_directories(cache_folder());
  const TempDir staging(cache_folder());
  auto lock = std::make_shared<Fd>(lock_folder(staging.path(), LOCK_SH));
  try {
    const bool made = make(staging.path());
    if (!fs::exists(staging.path())) throw CacheLoss();
    if (!made) return std::nullopt;
  } catch (const std::runtime_error&) {
    if (fs::exists(staging.path())) throw;
    throw CacheLoss();
  }
  seal(staging.path());
  if (rename(staging.path().c_str(), folder.c_str()) != 0) {
    if (auto theirs = open_entry(folder)) return theirs;  // another process made it meanwhile
    throw_errno("add to the cache in " + cache_folder().string());
  }
  if (draws_eviction(folder)) evict_beyond_limit();
  return CacheEntry{folder, std::move(lock)};
}

}  // namespace

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache") / "pond"; }

int64_t cache_limit() {
  const char* text = std::getenv("POND_CACHE_LIMIT");
  if (!text) return int64_t{2} << 30;
  const auto limit = parse_size(text);
  if (!limit) throw InputError("POND_CACHE_LIMIT takes a size with its unit, such as 500MB, not '{}'", text);
  return *limit;
}

bool is_in_cache(const fs::path& file) {
  const auto is_under = [&](const fs::path& folder) {
    return file.native().starts_with(folder.native() + "/") ||
           file.native().starts_with(folder.native() + "-worker/");
  };
  std::error_code unreachable;
  return is_under(cache_folder()) || is_under(fs::weakly_canonical(cache_folder(), unreachable));
}

bool concerns_cache(const std::exception& error) {
  const std::string_view message = error.what();
  const auto names = [&](const std::string& folder) {
    return message.find(folder) != std::string_view::npos;
  };
  const bool missing = names("No such file") || names("no such file") || names("does not exist");
  return dynamic_cast<const CacheLoss*>(&error) || (missing && names(display_path(cache_folder())));
}

std::optional<CacheEntry> cached(const std::string& key, const std::function<bool(const fs::path&)>& make) {
  return despite_cache_loss([&] { return find_or_make(cache_folder() / key, make); });
}

}  // namespace pond
