#include "formats/problem_reach.hpp"

#include <cstdlib>
#include <optional>
#include <set>

#include "support/interrupt.hpp"

namespace pond {
namespace {

// What the top of a repository or of a workspace holds. A download of Library Checker's has only its common/.
constexpr const char* signs_of_a_top[] = {".git",  ".hg",      ".svn", "common/testlib.h", "common/random.h",
                                          ".pond", "pond.toml"};

std::optional<fs::path> nearest_with(const char* sign, const fs::path& start) {
  for (fs::path folder = start; !holds_home(folder) && folder.has_relative_path();
       folder = folder.parent_path())
    if (std::error_code unreadable; fs::exists(folder / sign, unreadable)) return folder;
  return std::nullopt;
}

std::vector<JuryProgram*> programs_of(Problem& problem) {
  std::vector<JuryProgram*> programs;
  for (auto* program : {&problem.checker, &problem.interactor, &problem.reference, &problem.validator,
                        &problem.generator, &problem.grader, &problem.scorer})
    if (*program) programs.push_back(&**program);
  for (Case& test : problem.cases)
    if (test.recipe) programs.push_back(&test.recipe->generator);
  for (JurySolution& solution : problem.solutions) programs.push_back(&solution.program);
  return programs;
}

// pond copies and digests all that a program's folder holds.
void require_program(const Reach& reach, const fs::path& program) {
  reach.require(program);
  if (std::error_code missing; !fs::is_directory(program, missing)) return;
  for (const auto& entry : fs::recursive_directory_iterator(program))
    if (entry.is_symlink()) reach.require(entry);
}

}  // namespace

Reach reach_of_folder(const fs::path& folder, const UserFolders& user) {
  const fs::path own = fs::canonical(folder);
  Reach reach;
  reach.add_own(own);
  for (const char* sign : signs_of_a_top)
    if (const auto top = nearest_with(sign, own)) reach.add(*top);
  if (is_within(own, user.workspace) && !holds_home(user.workspace)) reach.add(user.workspace);
  for (const fs::path& listed : user.listed)
    if (!holds_home(listed)) reach.add(listed);
  for (const fs::path& named : user.named) reach.add(named);

  // The store, the cache and the judges' sessions. The last two are hidden in the home folder by default.
  reach.withhold(user.workspace / ".pond");
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME"})
    if (const char* const place = std::getenv(variable)) reach.withhold(fs::path(place) / "pond");
  return reach;
}

Reach reach_of_archive(const fs::path& unpacked) { return {{fs::canonical(unpacked)}}; }

void require_within_reach(Problem& problem) {
  const Reach& reach = problem.reach;
  reach.require(problem.driver);
  for (const Variant& variant : problem.variants) reach.require(variant.kernel);
  for (const Case& test : problem.cases) {
    throw_if_interrupted();
    reach.require(test.input);
    reach.require(test.answer);
  }
  std::set<fs::path> programs, include_folders;  // many cases share a generator
  for (const JuryProgram* program : programs_of(problem)) {
    programs.insert(program->path);
    include_folders.insert(program->include_folders.begin(), program->include_folders.end());
  }
  for (const auto& [language, code] : problem.included)
    for (const auto* paths : {&code.sources, &code.headers}) programs.insert(paths->begin(), paths->end());
  for (const fs::path& program : programs) require_program(reach, program);
  for (const fs::path& folder : include_folders) reach.require(folder);
}

void share_reach(Problem& problem) {
  for (JuryProgram* program : programs_of(problem)) program->reach = problem.reach;
}

}  // namespace pond
