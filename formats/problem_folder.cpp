#include "formats/problem_folder.hpp"

#include <algorithm>

#include "formats/format.hpp"
#include "formats/loose_tests.hpp"
#include "formats/named_files.hpp"
#include "formats/open_package.hpp"
#include "formats/problem_reach.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

Problem read_problem_folder(const fs::path& folder) {
  Problem problem;
  problem.folder = fs::canonical(folder);
  problem.id = problem.folder.filename();
  problem.file = problem.folder / "problem.toml";
  std::string signs;
  for (const Format* format : known_formats()) {
    if (format->recognises(problem.folder)) {
      problem.format = format->name;
      format->read(problem);
      check_named_files(problem.input_file, problem.output_file);
      return problem;
    }
    signs += fmt::format("\n  {}: {}", format->name, format->sign);
  }

  // Or else the problems in it would be taken for the groups of one.
  for (const auto& entry : visible_entries(problem.folder))
    if (fs::is_directory(entry) && describes_problem(entry) && !has_loose_tests(problem.folder))
      throw InputError("{} is not a problem but holds some; name one, such as {}",
                       display_path(problem.folder), display_path(entry));
  problem.format = "tests";
  problem.cases = find_loose_tests(problem.folder);
  if (problem.cases.empty())
    throw InputError(
        "{} has no test cases, and is in no format that pond knows. It looked for{}\n  tests: {}",
        display_path(problem.folder), signs, loose_test_names);
  return problem;
}

}  // namespace

std::vector<fs::path> problems_under(const fs::path& folder, int depth) {
  if (describes_problem(folder)) return {folder};
  std::vector<fs::path> found;
  if (depth == 0) return found;
  for (const auto& entry : visible_entries(folder))
    if (std::error_code broken; fs::is_directory(entry, broken))
      std::ranges::copy(problems_under(entry, depth - 1), std::back_inserter(found));
  return found;
}

Problem load_problem(const fs::path& folder, const Reach& reach) {
  const OpenPackage package(reach);
  Problem problem = read_problem_folder(folder);
  problem.reach = reach;
  require_within_reach(problem);
  share_reach(problem);
  return problem;
}

Problem load_problem(const fs::path& folder) { return load_problem(folder, reach_of_folder(folder)); }

}  // namespace pond
