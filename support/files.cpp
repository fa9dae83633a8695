#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"
#include "support/fd.hpp"

namespace pond {
namespace {

// A rewritten file keeps its mode, but a private one is never left open, and an executable can be run.
mode_t kept_mode(mode_t old, mode_t asked) {
  constexpr mode_t readers = S_IRUSR | S_IRGRP | S_IROTH, others = S_IRWXG | S_IRWXO;
  mode_t mode = old & (S_IRWXU | others);
  if (asked & S_IXUSR) mode |= (old & readers) >> 2;
  return asked & others ? mode : mode & S_IRWXU;
}

[[noreturn]] void throw_too_large(const fs::path& file, size_t limit) {
  throw InputError("{} is larger than the limit of {} KB", display_path(file), limit >> 10);
}

}  // namespace

void require_size_within(const fs::path& file, size_t limit) {
  std::error_code no_size;
  if (const uintmax_t size = fs::file_size(file, no_size); !no_size && size > limit)
    throw_too_large(file, limit);
}

std::string read_file(const fs::path& path, size_t limit) {
  require_size_within(path, limit);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) throw InputError("cannot read {}: {}", display_path(path), std::strerror(errno));
  if (!fs::is_regular_file(path)) throw InputError("cannot read {}: not a regular file", display_path(path));
  std::string bytes;
  char block[1 << 16];
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), block, sizeof block))) {
    if (count < 0) throw_errno("read " + display_path(path));
    bytes.append(block, count);
    if (bytes.size() > limit) throw_too_large(path, limit);
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes, unsigned mode) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  if (!fs::is_directory(target.parent_path()))
    throw InputError("cannot write {}: its folder does not exist", display_path(path));
  if (fs::exists(target) && !fs::is_regular_file(target))
    throw InputError("cannot write {}: not a regular file", display_path(path));
  const TempDir staging(target.parent_path());
  const Fd file = Fd::open(staging / "new", O_WRONLY | O_CREAT | O_EXCL, mode);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(file.get(), kept_mode(old.st_mode, mode));
  file.write_all(bytes, display_path(path));
  if (fsync(file.get()) != 0) throw_errno("write " + display_path(path));
  fs::rename(staging / "new", target);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code missing;
  std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
  std::ranges::sort(entries);
  return entries;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string display_path(const fs::path& path) {
  const fs::path here = fs::current_path();
  return path.is_absolute() && is_within(path, here) ? path.lexically_relative(here) : path;
}

fs::path xdg_folder(const char* variable, const char* fallback) {
  if (const char* folder = std::getenv(variable); folder && *folder == '/') return folder;
  const char* home = std::getenv("HOME");
  if (!home || !*home) throw InputError("set HOME or {} to a folder that you can write", variable);
  return fs::path(home) / fallback;
}

TempDir::TempDir(const fs::path& parent) {
  std::string name = fs::absolute(parent) / ".pond-XXXXXX";
  if (!mkdtemp(name.data())) throw_errno("write in " + display_path(parent));
  path_ = fs::canonical(name);
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace pond
