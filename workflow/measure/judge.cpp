#include "workflow/measure/judge.hpp"

#include "support/error.hpp"
#include "support/log.hpp"
#include "workflow/build/submission_file.hpp"
#include "workflow/measure/prepare.hpp"

namespace pond {
namespace {

std::vector<Source> stated_parents(const Workspace& workspace, const JudgeRequest& request) {
  std::vector<Source> parents;
  parents.reserve(request.parents.size());
  for (const auto& spec : request.parents)
    parents.push_back(resolve_source(workspace, spec, {.include_folders = request.source.include_folders}));
  return parents;
}

Judged with_warnings_given(const Source& source, JudgeResult result, const Recorded& recorded) {
  if (const auto excess = excess_size(source); !excess.empty()) result.warnings.push_back(excess);
  result.warnings.insert(result.warnings.end(), recorded.notices.begin(), recorded.notices.end());
  for (const auto& warning : result.warnings) log::warning("{}", warning);
  return {source.label, std::move(result), recorded.node};
}

}  // namespace

Source source_to_judge(const Workspace& workspace, const JudgeRequest& request) {
  Source source = resolve_source(workspace, request.spec, request.source);
  prepare(workspace, source, request.conditions, request.runner_choice);
  return source;
}

Judged judge_source(const Workspace& workspace, Runner& runner, const Source& source,
                    const JudgeRequest& request) {
  const Problem& problem = *source.problem;
  if (request.seeds > 1 && !problem.is_function())
    throw InputError("--seeds needs a problem with a driver; the tests of {} are fixed files", problem.id);
  const std::vector<Source> parents = stated_parents(workspace, request);

  Job job = job_for(workspace, Task::judge, source);
  job.context.sanitize = request.sanitize;
  job.lints = true;
  job.judge_plan = {request.seeds.value_or(1), request.seeds ? request.runs.value_or(1) : request.runs,
                    request.fail_fast, cases_that_failed_last(workspace, source, parents)};
  job.judge_plan.accepts_partial = !request.fail_fast && request.conditions.cases.empty();
  JudgeResult result = runner.run_one(job).judged;
  result.official = request.is_official() && !result.partial;
  const Recorded recorded = record_run(workspace, source, result, parents, request.message);
  if (result.skipped_cases > 0) result.official = false;  // the store has it as cut short
  Judged judged = with_warnings_given(source, std::move(result), recorded);
  if (request.seeds) judged.margin = margin_of(judged.result);
  return judged;
}

Judged judge_source(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                    const CaseListener& on_case) {
  return judge_source(workspace, *runner_on(workspace, request.runner_choice, std::nullopt, on_case), source,
                      request);
}

Judged judge_unbuilt(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                     const JobResult& build) {
  const JudgeResult result{.verdict = Verdict::compile_error,
                           .compiler_output = build.built.at(0).messages,
                           .warnings = build.warnings,
                           .official = request.is_official(),
                           .setting = build.setting,
                           .seed = source.problem->seed};
  return with_warnings_given(
      source, result,
      record_run(workspace, source, result, stated_parents(workspace, request), request.message));
}

Judged judge_by_twin(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                     const TwinRun& twin) {
  const std::vector<Source> parents = stated_parents(workspace, request);
  const Recorded recorded = twin.is_own
                                ? record_visit(workspace, source, parents, request.message)
                                : record_run(workspace, source, twin.result, parents, request.message);
  Judged judged = with_warnings_given(source, twin.result, recorded);
  judged.run_of = twin.node;
  return judged;
}

}  // namespace pond
