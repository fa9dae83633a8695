#include "workflow/measure/stress/stress.hpp"

#include <algorithm>

#include "history/runs.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/measure/run.hpp"
#include "workflow/measure/stress/search.hpp"
#include "workspace/saved_cases.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

constexpr int64_t default_stress_budget_ns = 30'000'000'000;
constexpr int64_t shrinking_budget_ns = 10'000'000'000;

// Takes the parameters of the form NAME=LOW..HIGH out of the conditions.
std::vector<ParamRange> take_ranges(const Problem& problem, Conditions& conditions) {
  std::vector<ParamRange> ranges;
  std::vector<std::string> fixed;
  for (const auto& text : conditions.params) {
    const auto [name, value] = parse_param(problem, text);
    const size_t dots = value.find("..");
    if (dots == std::string::npos) {
      fixed.push_back(text);
      continue;
    }
    const auto low = parse_number<int64_t>(trim(std::string_view(value).substr(0, dots)));
    const auto high = parse_number<int64_t>(trim(std::string_view(value).substr(dots + 2)));
    if (!low || !high || *low > *high)
      throw InputError("a range is two whole numbers, the lower first, as in {}=1..300; not '{}'", name,
                       text);
    ranges.push_back({name, *low, *high});
  }
  conditions.params = fixed;
  return ranges;
}

// Leaves the problem with the one case whose rules the inputs are checked by.
std::unique_ptr<StressTarget> target_for(const Workspace& workspace, const StressRequest& request,
                                         Source& source) {
  Problem& problem = *source.problem;
  Conditions conditions = request.conditions;
  auto ranges = take_ranges(problem, conditions);
  std::vector<Case> own_cases = problem.cases;
  if (!problem.is_function() && conditions.cases.empty()) problem.cases = {input_case(problem)};
  conditions.seed = conditions.seed.value_or(1);
  conditions.apply(source);
  if (!conditions.cases.empty()) own_cases = problem.cases;
  problem.cases.resize(1);
  if (!problem.is_function()) {
    problem.cases = {input_case(problem)};
    return make_program_target(workspace, source, request, own_cases);
  }
  if (!request.generator.empty())
    throw InputError("the driver of {} makes its inputs; vary them with --param NAME=LOW..HIGH", problem.id);
  if (!request.against.empty())
    log::warning("--against is not needed: the driver of {} has a reference, which decides", problem.id);
  return make_function_target(workspace, source, std::move(ranges), request.sanitize);
}

// Named after its contents, so that no earlier failure is overwritten.
fs::path write_failing_input(const Workspace& workspace, const Finding& finding) {
  constexpr size_t name_length = 8;
  const fs::path folder = workspace.store_file().parent_path() / "failures";
  fs::create_directories(folder);
  const char* const extension = finding.params.empty() ? ".in" : ".txt";
  return write_under_free_name(folder / (sha256(finding.input).substr(0, name_length) + extension),
                               finding.input);
}

std::vector<std::string> repeating_command(const StressRequest& request, const Problem& problem,
                                           const Finding& finding) {
  std::vector<std::string> command{"pond", "run", request.spec};
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) command.insert(command.end(), {flag, value});
  };
  add("-p", request.source.problem);
  for (const auto& folder : request.source.include_folders) add("-I", folder);
  for (const auto& define : request.source.defines) add("-D", define);
  for (const auto& flag : request.source.added_flags) add("--flag", flag);
  add("--profile", request.source.profile);
  add("--lang", request.source.language);
  const Conditions& conditions = request.conditions;
  if (conditions.time_limit) add("--time-limit", fmt::format("{}ns", *conditions.time_limit));
  if (conditions.memory_limit) add("--memory-limit", fmt::format("{}B", *conditions.memory_limit));
  if (conditions.output_limit) add("--output-limit", fmt::format("{}B", *conditions.output_limit));
  if (request.sanitize) command.emplace_back("--sanitize");
  if (!problem.is_function()) {
    add("--input", display_path(finding.input_file));
    return command;
  }
  if (conditions.tolerance) add("--tolerance", fmt::format("{}", *conditions.tolerance));
  add("--case", problem.cases.front().name);
  for (const auto& param : finding.params) add("--param", param);
  add("--seed", std::to_string(finding.result.seed));
  return command;
}

}  // namespace

Stressed stress_source(const Workspace& workspace, const StressRequest& request) {
  Source source = resolve_program(workspace, request.spec, request.source);
  if (request.save && !source.problem) throw InputError("--save needs a problem; name it with -p");
  if (request.save) check_store(workspace);
  settle_problem(workspace, request.conditions, source);
  log::progress("compiling");
  const auto target = target_for(workspace, request, source);
  return stress_target(workspace, *target, source, request);
}

Stressed stress_target(const Workspace& workspace, const StressTarget& target, const Source& source,
                       const StressRequest& request) {
  const Stopwatch watch;
  SeedSearch search = search_seeds(target, source.problem->seed, request.most_runs.value_or(INT64_MAX),
                                   request.budget_ns.value_or(default_stress_budget_ns));
  Stressed stressed{source.label, search.runs, watch.elapsed_ns(), search.interrupted};
  if (!search.found) return stressed;

  const size_t unshrunk_bytes = search.found->example.input.size();
  try {
    make_smaller(target, *search.found, shrinking_budget_ns);
  } catch (const Interrupted&) {
    stressed.interrupted = true;
  }
  Finding& finding = stressed.failure.emplace(search.found->finding);
  finding.input = search.found->example.input;
  finding.unshrunk_bytes = unshrunk_bytes;
  finding.saved = request.save;
  finding.input_file = request.save ? target.save(workspace, search.found->example, finding)
                                    : write_failing_input(workspace, finding);
  if (request.save && request.conditions.keep_the_rules() && !request.sanitize && source.added_flags.empty())
    record_refutation(workspace, source, finding.input_file.stem());
  stressed.repeat = repeating_command(request, *source.problem, finding);
  for (const auto& warning : finding.warnings) log::warning("{}", warning);
  return stressed;
}

}  // namespace pond
