// Reading a package and scoring made-up results by its rules, with nothing compiled or run.
#pragma once

#include <fmt/format.h>

#include "formats/problem_folder.hpp"
#include "judge_sim/check/score.hpp"
#include "model/notation.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {

inline Files changed(const Files& files, Files changes) {
  changes.insert(files.begin(), files.end());
  return changes;
}

// Its files are gone by the time that it is returned.
inline Problem loaded(const Files& files) {
  const Playground playground;
  return load_problem(write_files(playground, "sum", files));
}

inline std::string refusal_of(const Files& files) {
  return error_of([&] { loaded(files); });
}

using Verdicts = std::map<std::string, Verdict>;  // by case; the others are accepted
using Points = std::map<std::string, double>;     // that a checker gave

inline JudgeResult result_with(Problem problem, const Verdicts& verdicts, const Points& points = {}) {
  std::erase_if(problem.cases, [](const Case& test) { return test.role == Case::Role::extra; });
  JudgeResult result;
  for (const Case& test : problem.cases) {
    CaseResult& one = result.cases.emplace_back();
    one.name = test.name;
    if (verdicts.contains(test.name)) one.verdict = verdicts.at(test.name);
    if (points.contains(test.name)) one.points = points.at(test.name);
    if (result.verdict == Verdict::accepted) result.verdict = one.verdict;
  }
  add_scores(problem, result, true);
  return result;
}

// "Wrong Answer 75", "Accepted 20 of 50, partial"
inline std::string scored(const Problem& problem, const Verdicts& verdicts, const Points& points = {}) {
  const JudgeResult result = result_with(problem, verdicts, points);
  return fmt::format("{} {}{}", to_string(result.verdict), format_score(result.score, result.full_score),
                     result.partial ? ", partial" : "");
}

}  // namespace pond::test
