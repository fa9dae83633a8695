#include "workflow/setup/verify.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/judged.hpp"
#include "cli/print/table.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string_view verdict_or_skipped(const VerifiedSolution& solution) {
  return solution.verdict ? to_string(*solution.verdict) : "skipped";
}

Json verified_json(const Verified& verified) {
  const auto solution_json = [](const VerifiedSolution& solution) {
    return Json::object({{"file", solution.file},
                         {"expected", solution.expected},
                         {"verdict", verdict_or_skipped(solution)},
                         {"ok", solution.ok},
                         {"skipped", !solution.verdict},
                         {"time_ns", solution.time_ns},
                         {"score", solution.score},
                         {"groups", Json::array(solution.groups, group_json)},
                         {"reason", solution.reason}});
  };
  return Json::object({{"problem", verified.problem},
                       {"ok", verified.ok()},
                       {"time_limit_ns", verified.limits.time_ns},
                       {"solutions", Json::array(verified.solutions, solution_json)}});
}

// A folder that only repeats what is expected is left out.
std::string shown_file(const VerifiedSolution& solution) {
  const fs::path file = solution.file;
  return file.parent_path().filename() == solution.expected ? file.filename().string() : solution.file;
}

std::string verified_text(const Verified& verified) {
  Table table({"Solution", "Expected", "Verdict", ">Time", verified.is_scored ? ">Score" : ""});
  std::map<std::string, size_t> skipped;  // by reason
  std::string notes;
  size_t judged = 0;
  size_t as_expected = 0;
  for (const VerifiedSolution& solution : verified.solutions) {
    const Style style = solution.ok ? Style::good : Style::bad;
    table.add({shown_file(solution), solution.expected,
               Cell(verdict_or_skipped(solution), solution.verdict ? style : Style::dim),
               solution.time_ns ? format_time(solution.time_ns) : "",
               solution.score ? fmt::format("{:g}", *solution.score) : ""});
    if (!solution.verdict) ++skipped[solution.reason];
    if (!solution.ok) notes += fmt::format("{}: {}\n", solution.file, solution.reason);
    judged += solution.verdict.has_value();
    as_expected += solution.verdict && solution.ok;
  }
  for (const auto& [reason, count] : skipped)
    notes += fmt::format("Skipped {}: {}\n", counted(count, "solution"), reason);
  const std::string summary = fmt::format("{} of {} as expected, with a time limit of {}", as_expected,
                                          counted(judged, "solution"), format_time(verified.limits.time_ns));
  return fmt::format("{}\n{}{}\n", table.render(), printable(notes),
                     styled(summary, verified.ok() ? Style::good : Style::bad));
}

class VerifyCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("PROBLEM", options_.problem, "The problem, by id, by folder or by zip file");
    options.repeated("-I", "DIR", options_.include_folders, "A folder of headers");
    options.text("--profile", "NAME", options_.profile, "The judge to imitate, by name or by file");
    options.text("--lang", "LANG", options_.language,
                 "One of the profile's, in place of the package's standard");
    declare_compiler_flags(options, options_);
    options.time("--time-limit", time_limit_, "In place of the problem's, such as 300ms");
  }

  Outcome run(Workspace& workspace) override {
    const Verified verified = verify_problem(workspace, options_, time_limit_);
    return present(verified, verified_text, verified_json,
                   verified.ok() ? ExitCode::done : ExitCode::found_fault);
  }

 private:
  SourceOptions options_;
  std::optional<int64_t> time_limit_;
};

const Registration<VerifyCommand> verify_registration(
    {"verify", Group::setup, "Judge a problem's own solutions against what it expects of them",
     "pond verify library-checker-problems/sample/aplusb"});

}  // namespace
}  // namespace pond
