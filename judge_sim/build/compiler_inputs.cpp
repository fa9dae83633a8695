#include "judge_sim/build/compiler_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "judge_sim/build/cache.hpp"
#include "judge_sim/build/header_search.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// The absolute paths in a make rule, in which a backslash escapes a space or '#', and '$' is doubled.
std::vector<std::string> prerequisites(const fs::path& entry) {
  const std::string text = fs::exists(entry / "inputs") ? read_file(entry / "inputs") : "";
  const std::string_view rule = text;
  std::vector<std::string> paths(1);
  for (size_t i = 0; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      paths.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n') {
      paths.emplace_back();
    } else {
      paths.back() += rule[i];
    }
  }
  std::erase_if(paths, [](const auto& path) { return !path.starts_with('/'); });
  return paths;
}

std::set<fs::path> folders_given_in(const std::vector<std::string>& arguments) {
  std::set<fs::path> folders;
  for (size_t i = 0; i < arguments.size(); ++i)
    for (const std::string_view flag : {"-I", "-iquote", "-isystem"}) {
      if (!arguments[i].starts_with(flag)) continue;
      const bool is_apart = arguments[i] == flag && i + 1 < arguments.size();
      folders.insert(is_apart ? arguments[i + 1] : arguments[i].substr(flag.size()));
    }
  return folders;
}

}  // namespace

std::string stamp_of(const fs::path& file, int64_t read_at_ns) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "missing";
  const int64_t changed_ns = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  return changed_ns > read_at_ns ? "unsure"
                                 : fmt::format("{}.{}.{}", status.st_ino, status.st_size, changed_ns);
}

void note_header_search(const fs::path& entry, const std::vector<std::string>& arguments,
                        const std::vector<fs::path>& system_folders) {
  std::set<fs::path> folders = folders_given_in(arguments);
  std::set<std::string> names;
  for (const std::string& path : prerequisites(entry)) {
    // It was included by one of these names, such as "types.h" or "sys/types.h".
    for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string::npos;)
      names.insert(path.substr(slash + 1));
    const auto holds_it = [&](const fs::path& folder) { return path.starts_with(folder.native() + '/'); };
    if (std::ranges::any_of(system_folders, holds_it) || is_in_cache(path) || !fs::exists(path)) continue;
    folders.insert(fs::path(path).parent_path());
    for (const auto& header : mentioned_headers(read_file(path, SIZE_MAX))) names.insert(header.name);
  }
  std::erase_if(folders, [](const fs::path& folder) { return folder.is_relative(); });
  if (folders.empty()) return;
  std::string folder_lines;
  for (const auto& folder : folders) folder_lines += folder.native() + '\n';
  write_file(entry / "header search", fmt::format("{}\n{}", folder_lines, fmt::join(names, "\n")));
}

std::string stamps_of_inputs(const fs::path& entry, int64_t read_at_ns) {
  std::string stamps;
  for (const auto& path : prerequisites(entry)) stamps += stamp_of(path, read_at_ns) + "\n";
  if (!fs::exists(entry / "header search")) return stamps;

  const std::string search = read_file(entry / "header search");
  const auto lines = lines_of(search);
  const auto blank = std::ranges::find(lines, "");
  for (const auto& header : headers_in({lines.begin(), blank}, {blank, lines.end()}))
    stamps += fmt::format("{} {}\n", header.native(), stamp_of(header, read_at_ns));
  return stamps;
}

}  // namespace pond
