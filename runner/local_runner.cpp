#include "runner/local_runner.hpp"

#include "inspect/asm_lint.hpp"
#include "judge_sim/parallel.hpp"
#include "judge_sim/run/machine.hpp"
#include "runner/job_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

size_t LocalRunner::batch_size() const { return 4 * static_cast<size_t>(usable_cores()); }

void LocalRunner::run(const std::vector<Job>& jobs, const Report& report) {
  for (size_t i = 0; i < jobs.size(); ++i) report(i, perform(jobs[i]));
}

void LocalRunner::set_context(const JobContext& context) {
  std::string text = to_json(context).dump(-1);
  if (text == context_) return;
  context_.clear();
  comparer_.reset();
  builder_.emplace(Installation{harness_, context.include_folders}, context.profile, context.sanitize);
  context_ = std::move(text);
}

JudgeResult LocalRunner::judge_source(const Job& job, const CaseListener& on_case) const {
  const Code& code = job.sources.at(0);
  AsmLint lint;
  JudgeResult result = judge(*builder_, code, job.context.problem, job.judge_plan, on_case, [&] {
    if (job.lints) lint = lint_asm(*builder_, code);
  });
  if (result.verdict != Verdict::compile_error)
    for (const auto& finding : lint.findings) result.warnings.push_back(finding.describe());
  return result;
}

JobResult LocalRunner::perform(const Job& job) {
  if (const ProgramWatch programs(job.context); programs.matched_snapshot()) {
    try {
      JobResult result = carry_out(job, [&](const JudgeResult& judging, const CaseResult& test) {
        if (programs.was_touched()) throw ToolError("a program has changed");
        if (on_case_) on_case_(judging, test);
      });
      if (!programs.has_changed()) return result;
    } catch (const std::runtime_error&) {
      if (!programs.has_changed()) throw;
    }
  }
  return carry_out(kept_programs_.on_copy(job), on_case_);
}

JobResult LocalRunner::carry_out(const Job& job, const CaseListener& on_case) {
  if (const auto missing = missing_features(job.needs); !missing.empty())
    throw ToolError("skipped {}: it needs {}, which the CPU of {} lacks", job.sources.at(0).label,
                    join(missing, " and "), machine_name());
  set_context(job.context);
  const Problem& problem = job.context.problem;
  const JudgeResult where = describe_judging(*builder_, job.sources.empty() ? Code() : job.sources[0]);
  JobResult result{job.setting, where.warnings};
  result.setting.machine = where.setting.machine;
  result.setting.compiler = where.setting.compiler;
  switch (job.task) {
    case Task::build:
      result.built.resize(job.sources.size());
      in_parallel(job.sources.size() + (job.lints ? 1 : 0), [&](size_t i) {
        if (i == job.sources.size()) {
          lint_asm(*builder_, job.sources.at(0));  // into the cache, for the judging that follows
          return;
        }
        const Build build = builder_->build(job.sources[i], problem);
        result.built[i] = {build.program ? build.program->image.sha256 : "", build.messages};
      });
      break;
    case Task::judge:
      result.judged = judge_source(job, on_case);
      result.judged.setting = result.setting;
      break;
    case Task::compare:
      if (!comparer_) comparer_.emplace(*builder_, problem);
      result.compared = comparer_->compare(job.sources.at(0), job.sources.at(1), job.compare_plan, job.known);
      break;
  }
  return result;
}

}  // namespace pond
