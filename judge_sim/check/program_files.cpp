#include "judge_sim/check/program_files.hpp"

#include <algorithm>

#include "judge_sim/build/compiler_inputs.hpp"
#include "judge_sim/build/header_search.hpp"
#include "judge_sim/check/loaded_files.hpp"

namespace pond {

ProgramFiles files_of(const JuryProgram& program) {
  const std::set<fs::path> own = files_at(program.path);
  HeaderSearch headers;
  for (const auto& file : own)
    if (is_c_or_cpp(file)) headers.add(file, program.include_folders);
  ProgramFiles files{headers.found(), files_loaded_by(own)};
  files.code.insert(own.begin(), own.end());
  return files;
}

std::set<fs::path> files_named_by(const Recipe& recipe) {
  std::set<fs::path> files;
  for (const fs::path argument : recipe.arguments) {
    const fs::path file = recipe.generator.path.parent_path() / argument;
    if (std::error_code no_path; argument.is_relative() && fs::is_regular_file(file, no_path))
      files.insert(file.lexically_normal());
  }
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
  if (problem.is_function()) add({problem.driver, driver_folders});
  for (const auto* program : {&problem.checker, &problem.interactor, &problem.reference, &problem.grader})
    if (*program) add(**program);
  for (const Case& test : problem.cases) {
    if (!test.recipe) continue;
    add(test.recipe->generator);
    files.merge(files_named_by(*test.recipe));
  }
  return files;
}

FileStamps::FileStamps(const std::set<fs::path>& files) {
  for (const auto& file : files) stamps_[file] = stamp_of(file);
}

bool FileStamps::are_current() const {
  return std::ranges::all_of(stamps_, [](const auto& file) { return stamp_of(file.first) == file.second; });
}

}  // namespace pond
