#include "workflow/measure/stress/answer_key.hpp"

#include <algorithm>

#include "history/resolve.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/program_language.hpp"
#include "judge_sim/check/reference.hpp"
#include "judge_sim/check/test_data.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

// A script, an executable or a folder that holds a program, as against a SRC.
bool names_jury_program(const Workspace& workspace, const fs::path& path) {
  std::error_code unreachable;
  if (!fs::exists(path, unreachable) || workspace.problem_folder(path.string())) return false;
  if (fs::is_directory(path)) return !fs::exists(path / "problem.toml");
  if (compiled_language(path)) return false;
  constexpr std::string_view may_hold_cpp[] = {"", ".txt", ".h", ".hh", ".hpp", ".inc"};
  if (std::ranges::count(may_hold_cpp, lower(path.extension().string())) == 0) return true;
  const TestText text = TestText::exactly(path);
  return !shebang_of(text.bytes()).empty() || text.bytes().starts_with("\177ELF");
}

}  // namespace

AnswerKey::AnswerKey(const Workspace& workspace, const Source& source, const StressRequest& request)
    : problem_(problem_of(source)) {
  if (problem_.interactor) {
    if (!request.against.empty())
      log::warning("--against is not needed: the interactor of {} judges each run", problem_.id);
  } else if (request.against.empty()) {
    if (!problem_.reference) throw InputError("name a solution that is known to be right with --against");
    jury_ = build_jury(as_reference(*problem_.reference), "reference");
  } else if (names_jury_program(workspace, request.against)) {
    JuryProgram program{fs::canonical(request.against), request.source.search_path(workspace)};
    program.reach = workspace.reach_of(program.path.parent_path());
    jury_ = build_jury(as_reference(program), "reference");
  } else {
    const Source against = resolve_beside(workspace, request.against, request.source, source);
    name_ = "the reference " + against.label;
    solution_ = build_or_throw(builder_for(workspace, against), against);
    solution_->files.are_optional = true;
  }
  if (jury_) name_ = jury_->name();
}

AnswerKey::Answer AnswerKey::answer_to(std::string_view input) const {
  if (jury_) {
    JuryRun run = run_reference(*jury_, problem_, TestText(input));
    return run.ok() ? Answer{std::move(run.out)} : Answer{TestText(), run.failure()};
  }
  if (!solution_) return {TestText()};
  // A plain solution may need more than the problem allows.
  constexpr int reference_slowdown = 10;
  Limits limits = problem_.limits;
  limits.time_ns *= reference_slowdown;
  limits.memory_bytes = std::max(limits.memory_bytes, int64_t{1} << 30);
  const auto fixture = make_stdio_fixture(nullptr, problem_.cases.front(), {TestText(input), TestText()});
  CaseRun case_run(*solution_, *fixture, limits);
  if (case_run.check()) return {TestText(case_run.stdout_text())};
  const CaseResult result = case_run.result();
  return {TestText(), fmt::format("{}: {}", to_string(result.verdict), result.message)};
}

}  // namespace pond
