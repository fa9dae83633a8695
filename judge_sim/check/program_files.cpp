#include "judge_sim/check/program_files.hpp"

#include <algorithm>

#include "judge_sim/build/compiler_inputs.hpp"
#include "judge_sim/build/header_search.hpp"
#include "judge_sim/check/kept_files.hpp"
#include "judge_sim/check/loaded_files.hpp"
#include "support/hash.hpp"

namespace pond {
namespace {

// These files are copied, and in a copy a link would be a plain file that the program may read.
void keep_readable(std::set<fs::path>& files, const JuryProgram& program) {
  if (program.reach.folders.empty() || files.empty()) return;  // it belongs to no problem
  const Reach reach = reach_of(program);
  std::erase_if(files, [&](const fs::path& file) { return !reach.allows(file); });
}

}  // namespace

ProgramFiles files_of(const JuryProgram& program) {
  std::set<fs::path> own = files_at(program.path);
  own.insert(program.linked_sources.begin(), program.linked_sources.end());
  HeaderSearch headers;
  for (const auto& file : own)
    if (is_c_or_cpp(file)) headers.add(file, program.include_folders);
  ProgramFiles files{headers.found(), files_loaded_by(own)};
  files.code.insert(own.begin(), own.end());
  files.loaded.insert(program.working_files.begin(), program.working_files.end());
  keep_readable(files.code, program);
  keep_readable(files.loaded, program);
  return files;
}

std::set<fs::path> files_named_by(const Recipe& recipe) {
  std::set<fs::path> files;
  for (const fs::path argument : recipe.arguments) {
    const fs::path file = recipe.generator.path.parent_path() / argument;
    if (std::error_code no_path; argument.is_relative() && fs::is_regular_file(file, no_path))
      files.insert(file.lexically_normal());
  }
  keep_readable(files, recipe.generator);
  return files;
}

std::set<fs::path> program_files(const Problem& problem, const std::vector<fs::path>& driver_folders) {
  std::set<fs::path> files, programs;
  const auto add = [&](const JuryProgram& program) {
    if (!programs.insert(program.path).second) return;
    ProgramFiles own = files_of(program);
    files.merge(own.code);
    files.merge(own.loaded);
  };
  if (problem.is_function()) add(driver_of(problem, driver_folders));
  for (const auto* program :
       {&problem.checker, &problem.interactor, &problem.reference, &problem.grader, &problem.scorer})
    if (*program) add(**program);
  for (const auto& [language, code] : problem.included)
    for (const auto* paths : {&code.sources, &code.headers})
      for (const auto& path : *paths)
        add({.path = path, .include_folders = code.folders(), .reach = problem.reach});
  for (const Case& test : problem.cases) {
    if (!test.recipe) continue;
    add(test.recipe->generator);
    files.merge(files_named_by(*test.recipe));
  }
  return files;
}

std::string digest_of_files(const std::set<fs::path>& files) {
  std::string digests;
  for (const auto& file : files)
    digests += fingerprint({file.filename(), digest_of_file(file, Reading::exactly)});
  return digests;
}

FileStamps::FileStamps(const std::set<fs::path>& files) {
  for (const auto& file : files) stamps_[file] = stamp_of(file);
}

bool FileStamps::are_current() const {
  return std::ranges::all_of(stamps_, [](const auto& file) { return stamp_of(file.first) == file.second; });
}

}  // namespace pond
