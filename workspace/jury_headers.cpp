#include "workspace/jury_headers.hpp"

#include <algorithm>

#include "formats/problem_reach.hpp"

namespace pond {

void add_include_folders(Problem& problem, const std::vector<fs::path>& folders) {
  const auto add = [&](JuryProgram& program) {
    for (const auto& folder : folders)
      if (std::ranges::count(program.include_folders, folder) == 0) program.include_folders.push_back(folder);
  };
  for (auto* program : {&problem.checker, &problem.interactor, &problem.reference, &problem.validator,
                        &problem.generator, &problem.scorer})
    if (*program) add(**program);
  for (Case& test : problem.cases)
    if (test.recipe) add(test.recipe->generator);
  for (const auto& folder : folders) problem.reach.add(folder);
  share_reach(problem);
}

}  // namespace pond
