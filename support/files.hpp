#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pond {

namespace fs = std::filesystem;

constexpr size_t default_read_limit = size_t{16} << 20;

// A file past `limit` is an InputError. Nothing is read, and a missing file passes.
void require_size_within(const fs::path& file, size_t limit);

// The exact bytes. A missing file, one that is not regular, or one past `limit` is an InputError.
std::string read_file(const fs::path& path, size_t limit = default_read_limit);

// Replaces `path` in one step, or leaves it as it was. A symbolic link is followed.
void write_file(const fs::path& path, std::string_view bytes, unsigned mode = 0666);

// What is directly in `folder`, sorted; nothing if there is no such folder.
std::vector<fs::path> entries_of(const fs::path& folder);

// Both paths must be canonical.
bool is_within(const fs::path& path, const fs::path& folder);

// The path as a user would type it here: relative when it is under the current folder.
std::string display_path(const fs::path& path);

// $<variable>, or $HOME/<fallback>, as the XDG base directory specification has it.
fs::path xdg_folder(const char* variable, const char* fallback);

// A private folder, removed with all that it holds.
class TempDir {
 public:
  explicit TempDir(const fs::path& parent = fs::temp_directory_path());
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace pond
