#include "workflow/measure/run.hpp"

#include <unistd.h>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/shell.hpp"
#include "model/notation.hpp"
#include "support/excerpt.hpp"
#include "support/fd.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string with_line_end(const std::string& text) {
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

std::string shown_on(int fd, const std::string& text) { return isatty(fd) != 0 ? start_and_end(text) : text; }

// "Accepted: 1.2 ms, 8 KB", and then why it failed.
std::string ran_summary(const Ran& ran) {
  const CaseResult& result = ran.result;
  if (result.verdict == Verdict::compile_error) return "Compile Error\n";
  const bool only_ended = result.verdict == Verdict::accepted && !ran.checked;
  std::string text = result.name.empty() ? "" : result.name + ": ";
  text += only_ended ? "Finished" : to_string(result.verdict);
  if (result.time_ns) text += ", " + format_time(result.time_ns);
  if (result.memory_kb) text += ", " + format_memory(result.memory_kb);
  text += "\n" + with_line_end(result.message) + with_line_end(result.context);
  if (!ran.kept_command.empty()) text += fmt::format("Kept as: {}\n", shell_line(ran.kept_command));
  return text;
}

Json ran_json(const Ran& ran) {
  return Json::object({{"stdout", ran.out},
                       {"stderr", ran.err},
                       {"time_ns", ran.result.time_ns},
                       {"memory_kb", ran.result.memory_kb},
                       {"verdict", to_string(ran.result.verdict)},
                       {"checked", ran.checked},
                       {"message", ran.result.message},
                       {"file", ran.result.crash_file.empty() ? Json() : Json(ran.result.crash_file)},
                       {"line", ran.result.crash_file.empty() ? Json() : Json(ran.result.crash_line)},
                       {"compiler_output", ran.compiler_output},
                       {"kept", ran.kept_command.empty() ? Json() : Json(ran.kept_command)},
                       {"warnings", ran.warnings}});
}

class RunCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, source_help);
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    options.text("--input", "FILE", request_.input, "What it reads, in place of pond's own stdin");
    options.text("--save-input", "FILE", request_.save_input, "Also write the input of the --case to a file");
    options.text("--keep", "FILE", request_.keep, "Save a binary that runs without pond, for gdb or perf");
    options.flag("--sanitize", request_.sanitize, sanitize_help);
  }

  Outcome run(Workspace& workspace) override {
    const Ran ran = run_source(workspace, request_);
    if (!wants_json) {
      const Fd errors(dup(STDERR_FILENO));
      print("");
      errors.write_all(with_line_end(printable(ran.compiler_output)), "to standard error");
      print(shown_on(STDOUT_FILENO, ran.out));
      errors.write_all(with_line_end(shown_on(STDERR_FILENO, ran.err)) + printable(ran_summary(ran)),
                       "to standard error");
    }
    for (const auto& warning : ran.warnings) log::warning("{}", warning);
    return present(
        ran, [](const Ran&) { return std::string(); }, ran_json,
        ran.result.verdict == Verdict::accepted ? ExitCode::done : ExitCode::found_fault);
  }

 private:
  RunRequest request_;
};

const Registration<RunCommand> run_registration(
    {"run", Group::measure, "Run a source once and show its output, without recording it",
     "pond run main.cpp --input big.in"});

}  // namespace
}  // namespace pond
