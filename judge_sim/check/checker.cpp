#include "judge_sim/check/checker.hpp"

#include <algorithm>

#include "judge_sim/check/hydro_check.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/kattis_scores.hpp"
#include "judge_sim/check/stock_checkers.hpp"
#include "judge_sim/check/text_check.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using Protocol = JuryProgram::Protocol;

constexpr size_t quoted_feedback_bytes = 1000;
constexpr const char* interactor_log = "interactor-output";  // testlib's `tout`, which the checker reads

Check refusal_by(std::string_view role, std::string_view words) {
  const std::string reason = shortened(trim(words), quoted_feedback_bytes);
  return {fmt::format("the {} refuses it{}{}", role, reason.empty() ? "" : ": ", reason),
          Verdict::wrong_answer};
}

Check marks_from(std::string_view role, double share, std::string_view words) {
  if (share >= 1) return {};
  return {.fault = fmt::format("the {} gives it {:g}% of the marks: {}", role, 100 * share,
                               shortened(trim(words), quoted_feedback_bytes)),
          .verdict = Verdict::wrong_answer,
          .share = std::max(share, 0.0)};
}

// The number after `prefix`, where that opens the text or, after other output, the last line that it opens.
std::optional<double> number_after(const std::string& prefix, std::string_view text) {
  if (!text.starts_with(prefix)) {
    const size_t line_break = text.rfind('\n' + prefix);
    if (line_break == std::string_view::npos) return std::nullopt;
    text.remove_prefix(line_break + 1);
  }
  text.remove_prefix(prefix.size());
  return parse_number<double>(text.substr(0, text.find_first_of(" )\r\n")));
}

// What a checker or an interactor seems to say counts only if it has worked. `judged` is what it has read.
Check unless_broken(Check check, const Jury& jury, const JuryRun& run, std::string_view judged = {}) {
  if (check.verdict != Verdict::accepted || !run.trouble.empty()) jury.throw_if_broken(run, judged);
  return check;
}

Check read_testlib(const Jury& jury, std::string_view role, const JuryRun& run, const Case& test) {
  enum Code { ok = 0, wrong_answer = 1, presentation = 2, trailing_output = 4, points = 7, ends_early = 8 };
  const std::string words = run.err + std::string(run.out.bytes().substr(0, quoted_feedback_bytes));
  const int code = run.status.code;
  // After these opening words, the rest of the message may quote the solution.
  const std::string_view marks = run.err.starts_with("wrong ") ? "" : run.whole_err.bytes();
  if (run.status.signal == 0) {
    // _pc(n) exits with n, which may be any other code, so only its words tell.
    if (const auto percent = number_after("partially correct (", marks))
      return marks_from(role, *percent / 100, words);
    if (const auto given = number_after("points ", marks); given && code == points)
      return marks_from(role, *given / test.full_marks.value_or(*given > 1 ? 100 : 1), words);
    if (code == ok) return {};
    if (code == wrong_answer || code == presentation || code == trailing_output || code == ends_early) {
      Check refusal = refusal_by(role, words);
      refusal.is_malformed = code == presentation;
      return refusal;
    }
  }
  throw ToolError("{} failed: {}", jury.name(), run.failure());
}

Check read_kattis(const Jury& jury, std::string_view role, const JuryRun& run, const Case& test,
                  const fs::path& feedback) {
  enum Code { right = 42, wrong = 43 };
  const auto note = [&](const char* name) {
    const bool written = fs::is_regular_file(fs::symlink_status(feedback / name));
    return written
               ? std::string(TestText::exactly(feedback / name).bytes().substr(0, 2 * quoted_feedback_bytes))
               : "";
  };
  std::string words = note("judgemessage.txt");
  if (words.empty()) words = note("teammessage.txt") + run.err;
  if (!run.trouble.empty()) jury.throw_if_broken(run);
  if (run.status.code == wrong) return refusal_by(role, words);
  if (run.status.code != right)
    throw ToolError("{} failed, exiting with neither 42 nor 43: {}\n{}", jury.name(), run.failure(),
                    note("judgeerror.txt"));
  return {.points = kattis_points(jury, test, note("score.txt"), note("score_multiplier.txt"))};
}

// `validator INPUT ANSWER FEEDBACK_DIR/ FLAGS...`
JuryCall kattis_call(const Case& test, const TestText& input, const TestText& answer, int output) {
  JuryCall call{.arguments = {&input, &answer, "./"}, .input = output};
  call.arguments.insert(call.arguments.end(), test.checker_arguments.begin(), test.checker_arguments.end());
  return call;
}

JuryCall interactor_call(Protocol protocol, const Case& test, const TestText& input, const TestText& answer,
                         int from_solution, int to_solution, const fs::path& folder) {
  JuryCall call = protocol == Protocol::kattis
                      ? kattis_call(test, input, answer, from_solution)
                      : JuryCall{.arguments = {&input, interactor_log, &answer}, .input = from_solution};
  call.output = to_solution;
  call.folder = folder;
  return call;
}

}  // namespace

Checker::Checker(const Problem& problem) {
  if (problem.checker) checker_ = build_jury(*problem.checker, "checker");
  if (problem.interactor) interactor_ = build_jury(*problem.interactor, "interactor");
  if (const auto& program = problem.interactor ? problem.interactor : problem.checker) {
    protocol_ = program->protocol;
    working_files_ = program->working_files;
  }
}

Check Checker::check(const Case& test, const TestText& input, std::string_view output,
                     const TestText& answer) const {
  if (!checker_) {
    if (test.tolerance) return check_numbers(output, answer.bytes(), *test.tolerance, test.ignore_case);
    if (test.token_rule && !test.token_rule->stock_checker.empty())
      return check_by_stock(test, output, answer.bytes());
    if (test.token_rule) return check_tokens(output, answer.bytes(), *test.token_rule);
    return check_text(output, answer.bytes(), test.ignore_case);
  }
  const TestText text(output);
  if (protocol_ == Protocol::testlib) {
    const JuryRun run = checker_->run({.arguments = {&input, &text, &answer}});
    return unless_broken(read_testlib(*checker_, "checker", run, test), *checker_, run, output);
  }
  if (protocol_ != Protocol::kattis)
    return check_as_hydro(*checker_, protocol_, working_files_, {test, input, text, answer});
  const Fd reader = text.open();
  JuryProcess process(*checker_, kattis_call(test, input, answer, reader.get()));
  const JuryRun run = process.wait();
  return unless_broken(read_kattis(*checker_, "checker", run, test, process.folder()), *checker_, run,
                       output);
}

Interaction::Interaction(const Checker& checker, const Case& test, const TestText& input,
                         const TestText& answer, int from_solution, int to_solution)
    : checker_(checker),
      test_(test),
      input_(input),
      answer_(answer),
      process_(checker.interactor_.value(),
               interactor_call(checker.protocol_, test, input, answer, from_solution, to_solution,
                               stocked(folder_, checker.working_files_))) {}

Check Interaction::finish() {
  const Jury& interactor = *checker_.interactor_;
  const JuryRun run = process_.wait();
  if (checker_.protocol_ == Protocol::kattis)
    return unless_broken(read_kattis(interactor, "interactor", run, test_, process_.folder()), interactor,
                         run);
  if (checker_.protocol_ == Protocol::hydro_testlib)
    return unless_broken(read_hydro_run(interactor, "interactor", run, test_), interactor, run);
  Check check = unless_broken(read_testlib(interactor, "interactor", run, test_), interactor, run);
  if (check.verdict != Verdict::accepted || !checker_.checker_) return check;
  const fs::path log = process_.folder() / interactor_log;
  const TestText output = fs::is_regular_file(fs::symlink_status(log)) ? TestText::exactly(log) : TestText();
  return checker_.check(test_, input_, output.bytes(), answer_);
}

}  // namespace pond
