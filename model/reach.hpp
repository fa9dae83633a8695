// What a problem may read, by a path, an #include or a symbolic link. formats/problem_reach.hpp decides what
// goes into one; pond's own reading and every sandbox of a problem's programs obey it.
#pragma once

#include <filesystem>
#include <vector>

namespace pond {

struct Reach {
  std::vector<std::filesystem::path> folders{};  // these and the next are canonical
  // Left out of each folder that holds them. A folder that is listed for itself is not affected.
  std::vector<std::filesystem::path> withheld{};

  // Adds a folder without the hidden entries at its top, such as .pond/, .git/ and .env.
  void add(const std::filesystem::path& folder);
  // Adds the folder of a problem or of a program, without .pond/ and .git/. Of the home folder it adds only
  // the visible files at the top.
  void add_own(const std::filesystem::path& folder);
  void withhold(const std::filesystem::path& path);

  // Links are followed.
  bool allows(const std::filesystem::path& path) const;
  // Throws an InputError unless the path is empty or allowed.
  void require(const std::filesystem::path& path) const;

  // Files and whole folders that add up to what is allowed, for a sandbox, which knows no exceptions.
  std::vector<std::filesystem::path> pieces() const;

  bool operator==(const Reach&) const = default;
};

// Whether a canonical folder is the user's home, or above it.
bool holds_home(const std::filesystem::path& folder);

}  // namespace pond
