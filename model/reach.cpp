#include "model/reach.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"

namespace pond {
namespace {

// Empty for a path that cannot be followed, as a loop of links cannot.
fs::path real_path_of(const fs::path& path) {
  std::error_code broken;
  return fs::weakly_canonical(fs::absolute(path, broken), broken);
}

fs::path home_folder() {
  const char* const home = std::getenv("HOME");
  return real_path_of(home && *home ? home : "/");
}

bool is_hidden(const fs::path& entry) { return entry.filename().string().starts_with('.'); }

// Both are canonical, so their texts tell. This runs for each test of a problem.
bool is_below(const fs::path& path, const fs::path& folder) {
  const std::string &inner = path.native(), &outer = folder.native();
  return inner.size() > outer.size() && inner.starts_with(outer) &&
         (outer == "/" || inner[outer.size()] == '/');
}

void add_pieces(const fs::path& path, const std::vector<fs::path>& withheld, std::set<fs::path>& pieces) {
  if (std::ranges::none_of(withheld, [&](const fs::path& one) { return is_below(one, path); })) {
    pieces.insert(path);
    return;
  }
  // A link is no piece. Where it leads to something that is allowed, that is among the pieces already.
  for (const fs::path& entry : entries_of(path))
    if (std::error_code gone; !fs::is_symlink(entry, gone) && std::ranges::count(withheld, entry) == 0)
      add_pieces(entry, withheld, pieces);
}

}  // namespace

void Reach::add(const fs::path& folder) {
  const fs::path real = real_path_of(folder);
  if (real.empty() || std::ranges::count(folders, real) > 0) return;
  folders.push_back(real);
  for (const fs::path& entry : entries_of(holds_home(real) ? home_folder() : real))
    if (is_hidden(entry)) withhold(entry);
}

void Reach::add_own(const fs::path& folder) {
  const fs::path real = real_path_of(folder);
  if (real.empty()) return;
  folders.push_back(real);
  for (const char* name : {".pond", ".git"})
    if (std::error_code unreadable; fs::exists(real / name, unreadable)) withhold(real / name);
  if (!holds_home(real)) return;
  for (const fs::path& entry : entries_of(real))
    if (std::error_code broken; is_hidden(entry) || fs::is_directory(entry, broken))
      withheld.push_back(entry);
}

void Reach::withhold(const fs::path& path) {
  if (const fs::path real = real_path_of(path); !real.empty() && std::ranges::count(withheld, real) == 0)
    withheld.push_back(real);
}

bool Reach::allows(const fs::path& path) const {
  const fs::path real = real_path_of(path);
  const auto holds_it = [&](const fs::path& outer) {
    return real.native() == outer.native() || is_below(real, outer);
  };
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return holds_it(folder) && std::ranges::none_of(withheld, [&](const fs::path& left_out) {
             return is_below(left_out, folder) && holds_it(left_out);
           });
  });
}

void Reach::require(const fs::path& path) const {
  if (path.empty() || allows(path)) return;
  const fs::path real = real_path_of(path);
  if (real.empty()) throw InputError("cannot follow the path {}", display_path(path));
  throw InputError(
      "{} {} outside what its problem may read. An archive reads only itself. A folder also reads the "
      "repository or workspace that holds it, and the folders that you name with -I or in pond.toml",
      display_path(path), real == path ? "is" : fmt::format("leads to {}, which is", display_path(real)));
}

std::vector<fs::path> Reach::pieces() const {
  std::set<fs::path> found;
  for (const fs::path& folder : folders) add_pieces(folder, withheld, found);
  return {found.begin(), found.end()};
}

bool holds_home(const fs::path& folder) {
  const fs::path home = home_folder();
  return home == folder || is_below(home, folder);
}

}  // namespace pond
