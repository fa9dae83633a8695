#include "workflow/measure/run.hpp"

#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/test_data.hpp"
#include "judge_sim/judge.hpp"
#include "judge_sim/run/case_run.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/standard_input.hpp"
#include "workflow/measure/jury_solutions.hpp"
#include "workspace/build.hpp"
#include "workspace/saved_cases.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

// By way of a file, so that it is read as a test is.
TestText standard_input() {
  const TempDir folder;
  write_file(folder / "stdin", read_standard_input("the input", TestText::size_limit));
  return TestText(TestText::from_file(folder / "stdin").bytes());
}

// Leaves the problem with the one case to run, and returns whether that is one of its own.
bool choose_one_case(const RunRequest& request, Source& source) {
  Problem& problem = *source.problem;
  const bool is_named = !request.conditions.cases.empty();
  if (!request.input.empty() && (is_named || problem.is_function()))
    throw InputError("--input is for a problem on stdin and stdout, in place of --case");
  const bool is_own = is_named || problem.is_function();
  if (!is_own && request.input.empty() && request.spec == "-")
    throw InputError("the source comes from stdin, so name the input with --input or --case");
  if (!is_own) problem.cases = {input_case(problem)};
  request.conditions.apply(source);
  if (is_named && problem.cases.size() > 1)
    throw InputError("--case names {} cases, and `pond run` runs one", problem.cases.size());
  problem.cases.resize(1);
  return is_own;
}

std::unique_ptr<Fixture> fixture_for_input(const Problem& problem, const std::string& file) {
  TestText input = file.empty() ? standard_input() : TestText::from_file(file);
  const auto checker = problem.interactor ? std::make_shared<const Checker>(problem) : nullptr;
  return make_stdio_fixture(checker, problem.cases.front(), {std::move(input), TestText()});
}

std::vector<std::string> keep_binary(const WriteGuard& guard, const Builder& builder, const Source& source,
                                     const fs::path& file) {
  const Problem& problem = *source.problem;
  const Compiled binary = builder.standalone(source, problem);
  if (!binary.entry) throw ToolError("cannot link a binary to keep:\n{}", binary.messages);
  guard.write({file, OutputFile::Content::executable}, TestText::exactly(binary.file()).bytes());

  std::vector<std::string> command{file.has_parent_path() ? file : "." / file};
  if (!problem.is_function()) return command;
  const Case& test = problem.cases.front();
  command.push_back(std::to_string(test.seed.value_or(problem.seed)));
  for (const auto& [name, value] : test.params) command.push_back(fmt::format("{}={}", name, value));
  return command;
}

void save_input(const WriteGuard& guard, const RunRequest& request, const Problem& problem) {
  if (problem.is_function())
    throw InputError(
        "the driver of {} makes its inputs in memory, so there is no file to save; --keep saves a "
        "program that makes them",
        problem.id);
  if (request.conditions.cases.empty())
    throw InputError("--save-input writes a case's input; name it with --case");
  const OutputFile file{request.save_input, OutputFile::Content::other};
  guard.check(file);
  guard.write(file, load_test(problem, problem.cases.front()).input.bytes());
}

}  // namespace

Source resolve_program(const Workspace& workspace, const std::string& spec, SourceOptions options) {
  options.is_program = true;
  return resolve_source(workspace, spec, options);
}

void settle_problem(const Workspace& workspace, const Conditions& conditions, Source& source) {
  constexpr Limits generous{.time_ns = 10'000'000'000, .memory_bytes = int64_t{1} << 30};
  if (!source.problem) source.problem = Problem{.id = source.label, .limits = generous};
  if (!conditions.time_limit) source.problem = with_time_limit(workspace, *source.problem);
}

Ran run_source(const Workspace& workspace, const RunRequest& request) {
  Source source = resolve_program(workspace, request.spec, request.source);
  WriteGuard guard(workspace, source);  // while the problem still has all its cases
  guard.protect(request.input);
  settle_problem(workspace, request.conditions, source);
  const bool is_own_case = choose_one_case(request, source);
  const Problem& problem = *source.problem;
  const Case& test = problem.cases.front();
  if (!request.save_input.empty()) save_input(guard, request, problem);
  guard.protect(request.save_input);

  // The language's flags reach the solution, and not the harness or the driver.
  auto& flags = source.profile.languages.at(source.language).flags;
  flags.insert(flags.end(), {"-Wall", "-Wextra"});
  const Builder builder = builder_for(workspace, source, request.sanitize);
  log::progress("compiling");
  const Build build = builder.build(source, problem);
  Ran ran{.compiler_output = build.messages,
          .result = {.verdict = Verdict::compile_error},
          .checked = is_own_case || problem.interactor,
          .warnings = describe_judging(builder, source).warnings};
  if (!build.program) return ran;
  if (!request.keep.empty()) ran.kept_command = keep_binary(guard, builder, source, request.keep);

  log::progress("");
  const auto fixture = is_own_case ? make_fixture(builder, problem, test, problem.seed)
                                   : fixture_for_input(problem, request.input);
  CaseRun case_run(*build.program, *fixture, problem.limits);
  // A timed dialogue does not pass through pond, so its words come from a run of their own.
  const bool is_checked_first = request.sanitize || problem.interactor;
  const auto keep_texts = [&] {
    ran.out = case_run.stdout_text();
    ran.err = case_run.stderr_text();
  };
  if (is_checked_first) {
    case_run.check();
    keep_texts();
  }
  if (!request.sanitize) case_run.time();
  if (!is_checked_first) keep_texts();
  ran.result = case_run.result();
  ran.result.name = is_own_case ? test.name : "";
  ran.warnings.insert(ran.warnings.end(), case_run.warnings().begin(), case_run.warnings().end());
  return ran;
}

}  // namespace pond
