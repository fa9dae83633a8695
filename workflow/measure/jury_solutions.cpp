#include "workflow/measure/jury_solutions.hpp"

#include <algorithm>
#include <cmath>

#include "judge_sim/check/constants.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/program_files.hpp"
#include "judge_sim/run/machine.hpp"
#include "model/notation.hpp"
#include "runner/local_runner.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/conditions.hpp"
#include "workspace/package_language.hpp"
#include "workspace/snapshot.hpp"

namespace pond {
namespace {

constexpr int64_t limit_while_measuring_ns = 30'000'000'000;

// A submission is one file, so the sources of a folder are joined into one.
// A file that the problem adds replaces the solution's own of that name.
fs::path entry_of(const JuryProgram& program, const Problem& problem, const TempDir& scratch) {
  auto sources = compiled_sources(program.path);
  for (const auto& [language, included] : problem.included)
    for (const auto& file : included.sources)
      if (sources.size() > 1) std::erase(sources, program.path / file.filename());
  if (sources.size() == 1) return sources.front();
  std::string includes;
  for (const auto& source : sources)
    includes += fmt::format("#include \"{}\"\n", source.lexically_relative(program.path).string());
  const bool is_c =
      std::ranges::all_of(sources, [](const fs::path& one) { return compiled_language(one) == "c"; });
  fs::path entry = scratch / (is_c ? "all-sources.c" : "all-sources.cpp");
  write_file(entry, includes);
  return entry;
}

// The cases on which the solution must be well within the time limit.
std::vector<Case> cases_that_set_limit(const JurySolution& solution, std::vector<Case> cases) {
  if (solution.sets_time_limit) return cases;
  std::erase_if(cases, [&](const Case& test) {
    return std::ranges::none_of(solution.expectations, [&](const Expectation& one) {
      return one.sets_time_limit && std::ranges::count(one.cases, test.name) > 0;
    });
  });
  return cases;
}

// The time of the slowest case that any of the solutions gets right, or 0.
int64_t slowest_time_of(const Workspace& workspace, Problem problem,
                        const std::vector<JurySolution>& solutions) {
  log::info("{} states no time limit, so pond measures {} of its own", problem.id,
            counted(solutions.size(), "solution"));
  problem.time_limit_rule.reset();
  problem.limits.time_ns = limit_while_measuring_ns;
  int64_t slowest = 0;
  problem.groups.clear();  // no score is wanted
  const std::vector<Case> all_cases = choose_cases(problem);
  for (const JurySolution& solution : solutions) {
    problem.cases = cases_that_set_limit(solution, all_cases);
    if (problem.cases.empty()) continue;
    for (const CaseResult& test :
         judge_jury_solution(workspace, problem, solution, {.profile = "local"}, true).cases)
      if (test.verdict == Verdict::accepted) slowest = std::max(slowest, test.time_ns.value_or(0));
  }
  return slowest;
}

int64_t remembered_slowest_time(const Workspace& workspace, const Problem& problem) {
  const Profile profile = workspace.find_profile("local");
  std::vector<JurySolution> solutions = problem.solutions;
  std::erase_if(solutions, [&](const auto& one) {
    return cases_that_set_limit(one, problem.cases).empty() || !why_skipped(one, profile).empty();
  });
  if (solutions.empty()) return 0;
  std::vector<std::string> fields{"slowest time 1", machine_name(), tests_digest(workspace, problem)};
  for (const JurySolution& solution : solutions)
    fields.push_back(digest_of_files(files_of(solution.program).code));
  int64_t slowest = 0;
  const auto entry = cached(fingerprint(fields), [&](const fs::path& folder) {
    slowest = slowest_time_of(workspace, problem, solutions);
    write_file(folder / "nanoseconds", std::to_string(slowest));
    return slowest > 0;
  });
  return entry ? parse_number<int64_t>(read_file(*entry / "nanoseconds")).value_or(slowest) : 0;
}

}  // namespace

std::string why_skipped(const JurySolution& solution, const Profile& profile) {
  if (!solution.skipped.empty()) return solution.skipped;
  if (compiled_sources(solution.program.path).empty()) return "not in C or C++";
  if (solution.uses_grader && grader_language(profile).empty())
    return fmt::format("the profile {} has no language with a grader", profile.name);
  return "";
}

JudgeResult judge_jury_solution(const Workspace& workspace, const Problem& problem,
                                const JurySolution& solution, SourceOptions options, bool fail_fast) {
  const JuryProgram program = with_constants(solution.program);
  const JuryIncludes includes = includes_of(program);
  options.include_folders.insert(options.include_folders.begin(), includes.folders.begin(),
                                 includes.folders.end());
  if (fs::is_directory(program.path)) options.include_folders.push_back(program.path);
  if (solution.uses_grader)
    options.language = grader_language(workspace.choose_profile(options.profile, problem));

  const TempDir scratch;
  Source source;
  try {
    source = resolve_file(workspace, entry_of(program, problem, scratch), problem, options);
    if (program.path != solution.program.path)
      source.problem->reach.add(program.path.parent_path());  // a copy
    require_headers_within_reach(source);
  } catch (const InputError& error) {  // such as a header that is missing
    return {.verdict = Verdict::compile_error, .compiler_output = error.what()};
  }
  Job job = job_for(workspace, Task::judge, source);
  job.judge_plan = {.runs = 1,
                    .fail_fast = fail_fast,
                    .accepts_partial = !fail_fast,
                    .stops_groups = solution.verdict_suffices};
  return LocalRunner(workspace).run_one(job).judged;
}

Problem with_time_limit(const Workspace& workspace, Problem problem) {
  if (!problem.time_limit_rule) return problem;
  // The rule is about the problem as it came, whichever cases and limits were asked for.
  const int64_t slowest = remembered_slowest_time(workspace, workspace.find_problem(problem.location()));
  const auto [multiplier, step_ns] = *problem.time_limit_rule;
  problem.time_limit_rule.reset();
  if (slowest == 0) {
    log::warning(
        "{} states no time limit, and has no right solution in C or C++ to derive one from; pond takes {}, "
        "and --time-limit sets another",
        problem.id, format_time(problem.limits.time_ns));
    return problem;
  }
  constexpr double day_ns = 86'400e9;
  const double least_ns = std::clamp(static_cast<double>(slowest) * multiplier, 1.0, day_ns);
  problem.limits.time_ns = step_ns * std::llround(std::ceil(least_ns / static_cast<double>(step_ns)));
  log::debug("time limit: {}, from {:g} times the {} of the package's slowest solution",
             format_time(problem.limits.time_ns), multiplier, format_time(slowest));
  return problem;
}

}  // namespace pond
