#include "workflow/measure/tune/job_measurer.hpp"

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

// What the compiler's messages make of a variant: a failed static_assert is a constraint at work.
SweepVariant row_of(const Knobs& knobs, const Built& built) {
  if (!built.code_sha256.empty()) return {.knobs = knobs, .code_sha256 = built.code_sha256};
  constexpr std::string_view error_mark = "error: ";
  const std::string_view messages = built.messages;
  const auto constraint = failed_constraint(messages);
  const size_t error = messages.find(error_mark);
  const auto first_error =
      split(messages.substr(error == std::string_view::npos ? 0 : error + error_mark.size()), '\n').front();
  return {knobs, constraint ? VariantStatus::refused : VariantStatus::compile_error,
          shortened(constraint.value_or(std::string(first_error)), 300)};
}

}  // namespace

JobMeasurer::JobMeasurer(const Workspace& workspace, Runner& runner, Source start, const ComparePlan& plan)
    : runner_(runner), start_(std::move(start)), blank_(job_for(workspace, Task::build, start_)) {
  const JobResult where = runner_.run_one(blank_);
  for (const auto& warning : where.warnings) log::warning("{}", warning);
  setting_ = where.setting;
  blank_.sources.clear();
  blank_.compare_plan = {plan.objective, plan.as_linked};
}

std::vector<SweepVariant> JobMeasurer::build(std::span<const Knobs> variants) {
  Job job = blank_;
  for (const Knobs& knobs : variants) job.sources.push_back(with_knobs(start_, knobs));
  const JobResult result = runner_.run_one(job);
  std::vector<SweepVariant> rows;
  rows.reserve(variants.size());
  for (size_t i = 0; i < variants.size(); ++i) rows.push_back(row_of(variants[i], result.built.at(i)));
  return rows;
}

Job JobMeasurer::comparison(const Knobs& a, const Knobs& b, size_t rounds) const {
  Job job = blank_;
  job.task = Task::compare;
  job.sources = {with_knobs(start_, a), with_knobs(start_, b)};
  job.compare_plan.rounds = rounds;
  return job;
}

std::string JobMeasurer::check(const Knobs& variant) {
  const auto failure = runner_.run_one(comparison(variant, variant, 0)).compared.failures[0];
  return failure ? failure->describe() : "";
}

void JobMeasurer::measure(const Knobs& baseline, std::span<const Knobs> variants, size_t rounds,
                          SweepPart part, const Report& report) {
  std::vector<Job> jobs;
  jobs.reserve(variants.size());
  for (const Knobs& knobs : variants) {
    jobs.push_back(comparison(baseline, knobs, rounds));
    if (part == SweepPart::screen) jobs.back().compare_plan.as_linked = true;
    jobs.back().compare_plan.stops_when_known = part == SweepPart::confirm;
  }
  runner_.run(jobs, [&](size_t i, const JobResult& result) {
    const Compared& compared = result.compared;
    if (compared.interrupted) throw Interrupted();
    if (const auto& failure = compared.failures[0])
      throw ToolError("the baseline {} no longer passes: {}", start_.label, failure->describe());
    if (result.lost.empty()) setting_ = result.setting;
    report(i, {.ratios = compared.conclusion.rounds,
               .ratio = compared.conclusion.overall,
               .cases = compared.conclusion.cases,
               .others = compared.conclusion.others,
               .round_ns = compared.round_ns,
               .identical_output = compared.identical_output,
               .failure = compared.failures[1] ? compared.failures[1]->describe() : "",
               .lost = result.lost});
  });
}

}  // namespace pond
