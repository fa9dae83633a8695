// The fields of each type that a job or a result holds. One list serves for writing and for reading, so a new
// field needs one more name here. tests/runner/job_file_test.cpp fails if a list lacks one.
#pragma once

#include <string_view>
#include <tuple>

#include "runner/job.hpp"
#include "runner/ssh/packed_job.hpp"
#include "support/text.hpp"

namespace pond {

// Defines fields_of(value): the text of the list, and references to the fields. `Type` may be const.
#define POND_FIELDS(Type, ...)                                               \
  template <class T>                                                         \
    requires std::same_as<std::remove_const_t<T>, Type>                      \
  auto fields_of(T& x) {                                                     \
    return std::pair(std::string_view(#__VA_ARGS__), std::tie(__VA_ARGS__)); \
  }

POND_FIELDS(Limits, x.time_ns, x.memory_bytes, x.output_bytes)
POND_FIELDS(TimeLimitRule, x.multiplier, x.step_ns)
POND_FIELDS(Reach, x.folders, x.withheld)
POND_FIELDS(JuryProgram, x.path, x.include_folders, x.flags, x.headers, x.protocol, x.limits, x.reach,
            x.linked_sources, x.working_files, x.constants)
POND_FIELDS(Recipe, x.generator, x.arguments, x.written_file)
POND_FIELDS(TokenRule, x.case_sensitive, x.space_sensitive, x.absolute_tolerance, x.relative_tolerance,
            x.by_lines, x.stock_checker)
POND_FIELDS(Case, x.name, x.role, x.tolerance, x.params, x.seed, x.input, x.answer, x.recipe, x.input_sha256,
            x.answer_sha256, x.input_digest, x.answer_digest, x.group, x.points, x.saved, x.token_rule,
            x.full_marks, x.ignore_case, x.checker_arguments, x.points_if_failed, x.marking, x.time_limit_ns,
            x.memory_limit_bytes)
POND_FIELDS(CaseGroup, x.name, x.parent, x.points, x.scoring, x.ruling, x.stop, x.one_accepted_suffices,
            x.lower_is_better, x.needs, x.scorer_arguments)
POND_FIELDS(Expectation, x.scope, x.cases, x.permitted, x.required, x.groups, x.least_score, x.most_score,
            x.sets_time_limit)
POND_FIELDS(JurySolution, x.program, x.expected, x.allowed, x.required, x.verdict_suffices, x.uses_grader,
            x.sets_time_limit, x.skipped, x.is_partial, x.expectations)
POND_FIELDS(IncludedCode, x.sources, x.headers)
POND_FIELDS(Variant, x.name, x.about, x.kernel, x.needs, x.knobs, x.sweep)
POND_FIELDS(Problem, x.id, x.title, x.format, x.folder, x.archive, x.file, x.reach, x.profile, x.limits,
            x.time_limit_rule, x.source_bytes, x.objective, x.seed, x.driver, x.libraries, x.shape,
            x.input_file, x.output_file, x.checker, x.interactor, x.reference, x.validator, x.generator,
            x.grader, x.scorer, x.included, x.cases, x.groups, x.tests_version, x.solutions, x.variants,
            x.default_variant, x.program_digests)
POND_FIELDS(Language, x.flags, x.is_c, x.uses_grader)
POND_FIELDS(SourceLimit, x.count, x.unit)
POND_FIELDS(CompilerLimits, x.time_ns, x.memory_bytes)
POND_FIELDS(CacheLevel, x.bytes, x.ways)
POND_FIELDS(Cpu, x.name, x.model, x.march, x.features, x.caches)
POND_FIELDS(SignIn, x.url, x.renewal_url, x.web_key)
POND_FIELDS(Site, x.judge, x.url, x.password_salt, x.sign_in, x.problem_ids)
POND_FIELDS(Threshold, x.earlier_rival, x.later_rival, x.margin_ns, x.newer_wins_ties)
POND_FIELDS(Profile, x.name, x.compiler, x.flags, x.languages, x.default_language, x.libraries,
            x.source_limit, x.compiler_limits, x.run_model, x.total_verdict, x.objective, x.cpu, x.site,
            x.threshold)
POND_FIELDS(JobContext, x.problem, x.profile, x.include_folders, x.sanitize)
POND_FIELDS(Code, x.text, x.located_text, x.numbered_text, x.label, x.language, x.inputs, x.judge_headers)
POND_FIELDS(JudgePlan, x.seeds, x.runs, x.fail_fast, x.first_cases, x.accepts_partial, x.stops_groups)
POND_FIELDS(ComparePlan, x.objective, x.as_linked, x.budget_ns, x.rounds, x.stops_when_known, x.decides,
            x.checks_output, x.stops_slow_runs, x.rounds_past_budget)
POND_FIELDS(Setting, x.tests, x.machine, x.profile, x.compiler, x.language, x.flags, x.objective, x.run_model,
            x.cpu, x.derived_limit_ns)
POND_FIELDS(Job, x.task, x.context, x.sources, x.needs, x.setting, x.judge_plan, x.lints, x.compare_plan,
            x.known)
POND_FIELDS(PackedJob, x.job, x.programs, x.folders)

POND_FIELDS(Built, x.code_sha256, x.messages)
POND_FIELDS(Accuracy, x.tolerance, x.max_abs_error, x.rms_error, x.elements)
POND_FIELDS(CaseResult, x.name, x.seed, x.timed, x.verdict, x.message, x.context, x.errors, x.share, x.points,
            x.score, x.samples_ns, x.time_ns, x.memory_kb, x.page_faults, x.accuracy, x.over_tolerance,
            x.output_sha256, x.is_malformed, x.crash_file, x.crash_line)
POND_FIELDS(GroupResult, x.name, x.verdict, x.score)
POND_FIELDS(JudgeResult, x.verdict, x.score, x.time_ns, x.memory_kb, x.cases, x.skipped_cases,
            x.compiler_output, x.warnings, x.official, x.setting, x.seed, x.code_sha256, x.full_score,
            x.groups, x.partial)
POND_FIELDS(Ratio, x.median, x.low, x.high, x.pairs)
POND_FIELDS(CaseRatio, x.name, x.ratio, x.a_ns, x.b_ns, x.deciding)
POND_FIELDS(LayoutEffect, x.spread, x.shown)
POND_FIELDS(Conclusion, x.overall, x.rounds, x.cases, x.others, x.layout_effects, x.missing, x.invalid,
            x.stopped_side)
POND_FIELDS(SourceLine, x.file, x.line)
POND_FIELDS(Failure, x.verdict, x.message, x.test, x.place)
POND_FIELDS(OutputDifference, x.differing, x.elements, x.largest)
POND_FIELDS(Compared, x.conclusion, x.failures, x.same_code, x.is_checked, x.identical_output, x.difference,
            x.round_ns, x.start_ns, x.interrupted, x.warnings)
POND_FIELDS(JobResult, x.setting, x.warnings, x.built, x.judged, x.compared, x.lost)

#undef POND_FIELDS

template <class T>
concept HasFields = requires(T& value) { fields_of(value); };

// Calls visit(name, field) for each.
template <class T>
void for_each_field(T& value, const auto& visit) {
  const auto [list, fields] = fields_of(value);
  const std::vector<std::string_view> names = split(list, ',');
  size_t next = 0;
  const auto next_name = [&] { return trim(names[next++]).substr(std::string_view("x.").size()); };
  std::apply([&](auto&... field) { (visit(next_name(), field), ...); }, fields);
}

}  // namespace pond
