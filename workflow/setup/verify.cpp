#include "workflow/setup/verify.hpp"

#include <algorithm>
#include <cmath>

#include "judge_sim/run/machine.hpp"
#include "runner/local_runner.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/measure/jury_solutions.hpp"
#include "workspace/conditions.hpp"

namespace pond {
namespace {

bool is_among(Verdict verdict, const std::vector<Verdict>& verdicts) {
  return std::ranges::count(verdicts, verdict) > 0;
}

// Of the cases that `expectation` takes in; of all, if it names no scope.
std::string unmet_verdicts(const Expectation& expectation, const JudgeResult& result) {
  bool has_required = expectation.required.empty();
  for (const CaseResult& test : result.cases) {
    if (!expectation.scope.empty() && std::ranges::count(expectation.cases, test.name) == 0) continue;
    if (!expectation.permitted.empty() && !is_among(test.verdict, expectation.permitted))
      return fmt::format("it gets {} on {}{}{}", to_string(test.verdict), test.name,
                         test.message.empty() ? "" : ": ", test.message);
    has_required |= is_among(test.verdict, expectation.required);
  }
  if (has_required) return "";
  std::vector<std::string> names;
  names.reserve(expectation.required.size());
  for (const Verdict verdict : expectation.required) names.emplace_back(to_string(verdict));
  return fmt::format("no case{}{} gets {}", expectation.scope.empty() ? "" : " of ", expectation.scope,
                     join(names, " or "));
}

std::string unmet_score(const Expectation& expectation, const JudgeResult& result) {
  constexpr double rounding = 1e-6;
  if (!expectation.least_score || !expectation.most_score) return "";
  const double least = *expectation.least_score;
  const double most = *expectation.most_score;
  for (const auto& name : expectation.groups) {
    const auto group = std::ranges::find(result.groups, name, &GroupResult::name);
    const double of_group = group == result.groups.end() ? 0 : group->score;
    const double score = name.empty() ? result.score : of_group;
    if (score < least - rounding || score > most + rounding)
      return fmt::format(
          "it scores {:g}{}{}, and not {}", score, name.empty() ? "" : " on ", name,
          least == most ? fmt::format("{:g}", least) : fmt::format("{:g} to {:g}", least, most));
  }
  return "";
}

// What its folder or its tag expects.
std::string unmet_by_kind(const JurySolution& solution, const JudgeResult& result) {
  if (solution.is_partial && result.score >= result.full_score.value_or(INFINITY))
    return "it gets full marks";
  if (solution.is_partial && solution.verdict_suffices && result.verdict != Verdict::accepted)
    return fmt::format("it gets {} as a whole", to_string(result.verdict));
  if (solution.verdict_suffices && is_among(result.verdict, solution.required)) return "";
  Expectation expectation{.permitted = solution.allowed, .required = solution.required};
  expectation.permitted.push_back(Verdict::accepted);
  return unmet_verdicts(expectation, result);
}

class Verifier {
 public:
  Verifier(const Workspace& workspace, const SourceOptions& options, Problem problem)
      : workspace_(workspace),
        options_(options),
        problem_(std::move(problem)),
        profile_(workspace.choose_profile(options.profile, problem_)) {}

  VerifiedSolution verify(const JurySolution& solution) {
    VerifiedSolution row{.file = file_name(solution.program.path),
                         .expected = solution.expected,
                         .reason = why_skipped(solution, profile_)};
    if (!row.reason.empty()) return row;
    log::debug("judging {}", row.file);
    const bool fail_fast =
        solution.verdict_suffices && problem_.groups.empty() && solution.expectations.empty();
    JudgeResult result = judge_jury_solution(workspace_, problem_, solution, options_, fail_fast);
    // Its first failure is one that it may have, but not the one that it must.
    if (fail_fast && result.skipped_cases > 0 && is_among(result.verdict, solution.allowed) &&
        !is_among(result.verdict, solution.required))
      result = judge_jury_solution(workspace_, problem_, solution, options_, false);
    return completed(row, solution, result);
  }

  VerifiedSolution verify(const Variant& variant) {
    VerifiedSolution row{.file = fmt::format("{}/{}", problem_.id, variant.name), .expected = "AC"};
    if (const auto missing = missing_features(variant.needs); !missing.empty()) {
      row.reason = "this CPU lacks " + join(missing, " and ");
      return row;
    }
    const Source source =
        with_knobs(resolve_file(workspace_, variant.kernel, problem_, options_), variant.knobs);
    Job job = job_for(workspace_, Task::judge, source);
    job.judge_plan.runs = 1;
    return completed(row, {}, LocalRunner(workspace_).run_one(job).judged);
  }

 private:
  std::string file_name(const fs::path& file) const {
    return is_within(file, problem_.folder) ? file.lexically_relative(problem_.folder).string()
                                            : display_path(file);
  }

  VerifiedSolution completed(VerifiedSolution row, const JurySolution& solution, const JudgeResult& result) {
    for (const auto& warning : result.warnings)
      if (std::ranges::count(warnings_, warning) == 0) log::warning("{}", warnings_.emplace_back(warning));
    row.reason = unmet_expectation(solution, result);
    row.ok = row.reason.empty();
    row.verdict = result.verdict;
    row.time_ns = result.time_ns;
    if (!problem_.groups.empty()) row.score = result.score;
    row.groups = result.groups;
    return row;
  }

  const Workspace& workspace_;
  const SourceOptions& options_;
  Problem problem_;
  Profile profile_;
  std::vector<std::string> warnings_;  // that have been given
};

}  // namespace

bool Verified::ok() const { return std::ranges::all_of(solutions, &VerifiedSolution::ok); }

std::string unmet_expectation(const JurySolution& solution, const JudgeResult& result) {
  if (result.verdict == Verdict::compile_error)
    return fmt::format("it does not compile:\n{}", trim(result.compiler_output));
  std::string unmet = unmet_by_kind(solution, result);
  for (const Expectation& expectation : solution.expectations)
    for (const auto check : {unmet_verdicts, unmet_score})
      if (unmet.empty()) unmet = check(expectation, result);
  return unmet;
}

Verified verify_problem(const Workspace& workspace, const SourceOptions& options,
                        std::optional<int64_t> time_limit) {
  options.search_path(workspace);  // a bad -I is the user's fault, and no solution's
  Problem problem = workspace.find_problem(options.problem);
  if (!options.language.empty())
    workspace.choose_profile(options.profile, problem).find_language(options.language);
  if (problem.solutions.empty() && problem.reference) problem.solutions.push_back({*problem.reference, "AC"});
  if (problem.solutions.empty() && problem.variants.empty())
    throw InputError("{} comes with no solutions to verify; `pond judge FILE -p {}` judges one of yours",
                     problem.id, options.problem);
  problem.cases = choose_cases(problem);
  if (time_limit) {
    problem.time_limit_rule.reset();
    problem.limits.time_ns = *time_limit;
  }
  problem = with_time_limit(workspace, std::move(problem));

  Verified verified{.problem = problem.id, .limits = problem.limits, .is_scored = !problem.groups.empty()};
  Verifier verifier(workspace, options, problem);
  for (const JurySolution& solution : problem.solutions)
    verified.solutions.push_back(verifier.verify(solution));
  for (const Variant& variant : problem.variants) verified.solutions.push_back(verifier.verify(variant));
  return verified;
}

}  // namespace pond
