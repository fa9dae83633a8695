#include "workflow/judge.hpp"

#include "judge_sim/inspect/asm_lint.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "workflow/build.hpp"
#include "workflow/jobs/runner.hpp"
#include "workflow/recall.hpp"
#include "workflow/record.hpp"
#include "workflow/submission_file.hpp"

namespace pond {

Source source_to_judge(const Workspace& workspace, const JudgeRequest& request) {
  Source source = resolve_source(workspace, request.spec, request.source);
  request.conditions.apply(source, request.venue);
  return source;
}

Judged judge_source(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                    const CaseListener& on_case) {
  const Problem& problem = *source.problem;
  if (request.seeds > 1 && !problem.is_function())
    throw InputError("--seeds needs a problem with a driver; the tests of {} are fixed files", problem.id);
  std::vector<Source> parents;
  parents.reserve(request.parents.size());
  for (const auto& spec : request.parents)
    parents.push_back(resolve_source(workspace, spec, {.include_folders = request.source.include_folders}));

  Job job = job_for(workspace, Task::judge, source);
  job.stage.sanitize = request.sanitize;
  job.judge_plan = {request.seeds.value_or(1), request.seeds ? request.runs.value_or(1) : request.runs,
                    request.fail_fast, recall_before_judging(workspace, source, parents)};
  JobResult done = runner_on(workspace, request.venue, std::nullopt, on_case)->run_one(job);
  JudgeResult& result = done.judged;
  if (result.verdict != Verdict::compile_error)
    for (const auto& finding : lint_asm(builder_for(workspace, source, request.sanitize), source).findings)
      result.warnings.push_back(finding.describe());
  if (const auto excess = excess_size(source); !excess.empty()) result.warnings.push_back(excess);
  result.official = request.conditions.are_the_judges() && !request.sanitize;
  const Recorded recorded = record_run(workspace, source, result, parents, request.message);
  if (result.skipped_cases > 0) result.official = false;  // the store has it as cut short
  result.warnings.insert(result.warnings.end(), recorded.notices.begin(), recorded.notices.end());
  for (const auto& warning : result.warnings) log::warning("{}", warning);

  return {source.label, result, recorded.node, request.seeds ? margin_of(result) : std::nullopt};
}

}  // namespace pond
