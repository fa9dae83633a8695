#include "workspace/task.hpp"

#include <algorithm>

#include "generator/bundle.hpp"
#include "generator/signature.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

std::string signature_of(const Workspace& workspace, const Problem& problem) {
  if (!problem.is_function()) return "";
  try {
    generator::IncludePath includes(problem.driver, workspace.solution_folders(), workspace.root());
    includes.allow(problem.folder);
    const auto driver = generator::bundle(problem.driver, includes, [](const auto&) { return true; });
    return join(generator::solution_declarations(driver.code.text), "; ");
  } catch (const InputError&) {  // the compiler takes includes that no submission could have
    return join(generator::solution_declarations(read_file(problem.driver)), "; ");
  }
}

std::vector<std::string> compiler_flags(const Profile& profile, const std::string& language) {
  std::vector<std::string> flags = profile.flags;
  if (profile.languages.contains(language))
    std::ranges::copy(profile.languages.at(language).flags, std::back_inserter(flags));
  return flags;
}

std::optional<fs::path> statement_of(const Problem& problem) {
  constexpr std::string_view names[] = {"task.md",           "statement.md",  "statement.txt", "problem.md",
                                        "problem_en.md",     "problem_zh.md", "statement",     "statements",
                                        "problem_statement", "readme.md"};
  const auto entries = entries_of(problem.folder);
  for (const auto name : names)
    if (const auto found = std::ranges::find(
            entries, name, [](const fs::path& entry) { return lower(entry.filename().string()); });
        found != entries.end())
      return *found;
  return std::nullopt;
}

}  // namespace pond
