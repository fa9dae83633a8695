#include "workflow/setup/verify.hpp"

#include <algorithm>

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
    JudgeResult result =
        judge_jury_solution(workspace_, problem_, solution, options_, solution.verdict_suffices);
    // Its first failure is one that it may have, but not the one that it must.
    if (result.skipped_cases > 0 && is_among(result.verdict, solution.allowed) &&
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
  bool has_required = solution.required.empty();
  for (const CaseResult& test : result.cases) {
    if (test.verdict != Verdict::accepted && !is_among(test.verdict, solution.allowed))
      return fmt::format("it gets {} on {}: {}", to_string(test.verdict), test.name, test.message);
    has_required |= is_among(test.verdict, solution.required);
  }
  if (has_required) return "";
  std::vector<std::string> names;
  names.reserve(solution.required.size());
  for (const Verdict verdict : solution.required) names.emplace_back(to_string(verdict));
  return "no case gets " + join(names, " or ");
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

  Verified verified{problem.id, problem.limits};
  Verifier verifier(workspace, options, problem);
  for (const JurySolution& solution : problem.solutions)
    verified.solutions.push_back(verifier.verify(solution));
  for (const Variant& variant : problem.variants) verified.solutions.push_back(verifier.verify(variant));
  return verified;
}

}  // namespace pond
