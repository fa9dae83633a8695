#include "formats/format.hpp"

#include <algorithm>
#include <cmath>

#include "formats/open_package.hpp"
#include "support/text.hpp"

namespace pond {

std::optional<fs::path> find_entry(const fs::path& folder, std::string_view relative) {
  std::string name(relative);
  std::ranges::replace(name, '\\', '/');
  const fs::path normal = fs::path(name).lexically_normal();
  if (normal.empty() || normal.is_absolute() || *normal.begin() == "..") return std::nullopt;
  fs::path found = folder;
  for (const fs::path& part : normal) {
    if (std::error_code unreadable; fs::exists(found / part, unreadable)) {
      found /= part;
      continue;
    }
    const auto match = OpenPackage::find_in_any_case(found, part);
    if (!match) return std::nullopt;
    found = *match;
  }
  OpenPackage::require(found);
  return found;
}

std::vector<fs::path> visible_entries(const fs::path& folder) {
  auto entries = entries_of(folder);
  std::erase_if(entries, [](const fs::path& entry) {
    const std::string name = entry.filename();
    return name.starts_with('.') || name == "__MACOSX" || name == "__pycache__";
  });
  return entries;
}

std::optional<int64_t> nanoseconds_in(double seconds) {
  constexpr double day = 24 * 3600;
  if (seconds >= 1e-9 && seconds <= day) return std::llround(seconds * 1e9);
  return std::nullopt;
}

bool has_word(const Words& words, std::string_view wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return lower(word) == wanted; });
}

bool mentions_any(const fs::path& program, const Words& texts) {
  if (texts.empty()) return false;
  if (fs::is_directory(program))
    return std::ranges::any_of(visible_entries(program),
                               [&](const auto& file) { return mentions_any(file, texts); });
  const std::string source = read_file(program);
  return std::ranges::any_of(texts, [&](const auto& text) { return source.find(text) != std::string::npos; });
}

bool is_header(const fs::path& file) {
  return has_word({".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".ipp", ".tcc"},
                  lower(file.extension().string()));
}

bool is_c_or_cpp_source(const fs::path& file) {
  return has_word({".c", ".cc", ".cpp", ".cxx", ".c++"}, lower(file.extension().string()));
}

JuryProgram with_included(JuryProgram solution, const Problem& problem) {
  const IncludedCode included = problem.included_for(false);
  solution.linked_sources = included.sources;
  std::ranges::copy(included.folders(), std::back_inserter(solution.include_folders));
  return solution;
}

std::vector<Verdict> all_failures() {
  using enum Verdict;
  return {wrong_answer, time_limit, memory_limit, output_limit, runtime_error};
}

// Each is defined by the file of its name.
// NOLINTNEXTLINE(readability-redundant-declaration): a unity build has seen some of them
extern const Format problem_toml, library_checker, polygon, kattis, hydro;
std::vector<const Format*> known_formats() {
  return {&problem_toml, &library_checker, &polygon, &kattis, &hydro};
}

bool describes_problem(const fs::path& folder) {
  return std::ranges::any_of(known_formats(),
                             [&](const Format* format) { return format->recognises(folder); });
}

}  // namespace pond
