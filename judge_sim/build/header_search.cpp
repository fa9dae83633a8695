#include "judge_sim/build/header_search.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool is_plain_file(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable);
}

std::vector<MentionedHeader> headers_mentioned_in(const fs::path& file) {
  try {
    return mentioned_headers(read_file(file));
  } catch (const InputError&) {  // whoever compiles it will say why it cannot be read
    return {};
  }
}

}  // namespace

std::vector<MentionedHeader> mentioned_headers(std::string_view text) {
  std::vector<MentionedHeader> headers;
  for (std::string_view line : lines_of(without_bom(text))) {
    if (!trim(line).starts_with('#')) continue;
    for (size_t start = 0; (start = line.find_first_of("\"<")) != std::string_view::npos;) {
      const bool quoted = line[start] == '"';
      const size_t end = line.find(quoted ? '"' : '>', start + 1);
      if (end == std::string_view::npos) break;
      if (end > start + 1) headers.push_back({std::string(line.substr(start + 1, end - start - 1)), quoted});
      line.remove_prefix(end + 1);
    }
  }
  return headers;
}

void HeaderSearch::add(const fs::path& file, const std::vector<fs::path>& folders) {
  if (!is_plain_file(file)) {
    absent_.insert(file.lexically_normal());
    return;
  }
  if (!followed_.emplace(file.lexically_normal(), folders).second) return;
  found_.insert(file.lexically_normal());
  for (const auto& [name, quoted] : headers_mentioned_in(file)) {
    if (name.starts_with('/') && !fs::path(name).extension().string().starts_with(".h")) continue;
    std::vector<fs::path> places = folders;
    if (quoted) places.push_back(file.parent_path());
    bool is_anywhere = false;
    for (const auto& folder : places) {
      is_anywhere |= is_plain_file(folder / name);
      add(folder / name, folders);
    }
    misses_quoted_header_ |= quoted && !is_anywhere;
  }
}

std::set<fs::path> headers_in(const std::set<fs::path>& folders, const std::set<std::string>& names) {
  std::set<fs::path> headers;
  for (const auto& folder : folders) {
    std::set<std::string, std::less<>> entries{".", ".."};
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(folder, missing)) entries.insert(entry.path().filename());
    for (const std::string_view name : names)
      if (entries.contains(name.substr(0, name.find('/'))) && is_plain_file(folder / name))
        headers.insert(folder / name);
  }
  return headers;
}

}  // namespace pond
