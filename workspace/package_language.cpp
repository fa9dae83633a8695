#include "workspace/package_language.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pond {
namespace {

// 2017 for -std=c++17 or -std=gnu++17; 0 if the flags name no standard.
int standard_year(const std::vector<std::string>& flags) {
  int year = 0;
  for (const std::string_view flag : flags)
    if (flag.starts_with("-std=c++") || flag.starts_with("-std=gnu++"))
      if (const auto digits = parse_number<int>(flag.substr(flag.rfind('+') + 1)))
        year = *digits + (*digits == 98 ? 1900 : 2000);
  return year;
}

}  // namespace

const JurySolution* solution_holding(const std::optional<Problem>& problem, const fs::path& file) {
  if (!problem || file.empty()) return nullptr;
  std::error_code unreachable;
  const fs::path place = fs::canonical(file, unreachable);
  for (const JurySolution& solution : problem->solutions)
    if (const fs::path own = fs::canonical(solution.program.path, unreachable);
        !own.empty() && is_within(place, own))
      return &solution;
  return nullptr;
}

std::string language_for(const Profile& profile, const std::optional<Problem>& problem,
                         const fs::path& file) {
  std::string usual = profile.language_of(file);
  const auto by_default = profile.languages.find(usual);
  if (!problem || by_default == profile.languages.end() || by_default->second.is_c) return usual;
  const JurySolution* const own = solution_holding(problem, file);
  if (own && own->uses_grader && !grader_language(profile).empty()) return grader_language(profile);
  if (!profile.site.judge.empty()) return usual;

  const int usual_year = standard_year(by_default->second.flags);
  int year = own ? standard_year(own->program.flags) : 0;
  if (year == 0) {
    year = usual_year;
    for (const JurySolution& solution : problem->solutions)
      year = std::max(year, standard_year(solution.program.flags));
  }
  if (year == usual_year) return usual;
  for (const auto& [name, language] : profile.languages)
    if (!language.uses_grader && standard_year(language.flags) == year) return name;
  return usual;
}

std::string grader_language(const Profile& profile) {
  for (const auto& [name, language] : profile.languages)
    if (language.uses_grader) return name;
  return "";
}

}  // namespace pond
