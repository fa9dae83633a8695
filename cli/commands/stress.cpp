#include "workflow/measure/stress/stress.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/shell.hpp"
#include "cli/print/table.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t shown_text_bytes = 2000;
constexpr size_t json_text_bytes = 64 << 10;

std::string titled_text(std::string_view title, std::string_view text) {
  if (trim(text).empty()) return "";
  std::string shown = printable(shortened(text, shown_text_bytes));
  if (!shown.ends_with('\n')) shown += '\n';
  return fmt::format("\n{}\n{}", styled(title, Style::bold), shown);
}

std::string stressed_text(const Stressed& stressed) {
  const std::string label = printable(stressed.label);
  const std::string interrupted = stressed.interrupted ? "Interrupted.\n" : "";
  if (!stressed.failure)
    return fmt::format("{} passed {} in {}.\n{}", label, counted(stressed.runs, "run"),
                       format_time(stressed.search_ns), interrupted);

  const Finding& found = *stressed.failure;
  const CaseResult& result = found.result;
  std::string text =
      fmt::format("{} gets {} on run {}: {}\n", label, styled(to_string(result.verdict), Style::bad),
                  stressed.runs, printable(trim(result.message)));
  std::string origin = fmt::format("from seed {}", result.seed);
  if (found.params.empty() && found.input.size() < found.unshrunk_bytes)
    origin +=
        fmt::format(", shrunk from {} to {}", found.unshrunk_bytes, counted(found.input.size(), "byte"));
  text += titled_text(fmt::format("Input ({})", origin), found.input);
  text += titled_text("Its output", found.output) + titled_text("The reference's output", found.answer);
  text += titled_text("Its stderr", result.errors);
  return fmt::format("{}\n{} {}\nTo repeat it: {}\n{}", text,
                     found.saved ? "Later runs check it as the untimed case" : "The input is in",
                     printable(display_path(found.input_file)), printable(shell_line(stressed.repeat)),
                     interrupted);
}

Json stressed_json(const Stressed& stressed) {
  Json failure;
  if (const auto& found = stressed.failure)
    failure = Json::object({{"seed", found->result.seed},
                            {"verdict", to_string(found->result.verdict)},
                            {"input_file", found->input_file.string()},
                            {"message", found->result.message},
                            {"input", shortened(found->input, json_text_bytes)},
                            {"output", shortened(found->output, json_text_bytes)},
                            {"answer", shortened(found->answer, json_text_bytes)},
                            {"stderr", found->result.errors},
                            {"params", found->params},
                            {"saved", found->saved},
                            {"repeat", stressed.repeat}});
  return Json::object({{"source", stressed.label},
                       {"runs", stressed.runs},
                       {"search_ns", stressed.search_ns},
                       {"interrupted", stressed.interrupted},
                       {"failure", failure}});
}

class StressCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, source_help);
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    options.text("--against", "SRC", request_.against,
                 "A solution that is right, or a script such as brute.py (the problem's reference)");
    options.text("--generator", "FILE", request_.generator,
                 "A program or script that prints an input for the seed in its first argument (the last one, "
                 "or the problem's)");
    options.time("--budget", request_.budget_ns, "Stop looking after this long (30s)");
    options.integer("--runs", request_.most_runs, 1, INT64_MAX, "Stop after this many inputs");
    options.flag("--sanitize", request_.sanitize, sanitize_help);
    options.flag("--save", request_.save, "Keep the failing input as a case that later runs check");
  }

  Outcome run(Workspace& workspace) override {
    const Stressed stressed = stress_source(workspace, request_);
    const ExitCode without_failure = stressed.interrupted ? ExitCode::interrupted : ExitCode::done;
    return present(stressed, stressed_text, stressed_json,
                   stressed.failure ? ExitCode::found_fault : without_failure);
  }

 private:
  StressRequest request_;
};

const Registration<StressCommand> stress_registration(
    {"stress", Group::measure, "Look for an input on which a source is wrong, and shrink it",
     "pond stress main.cpp --against slow.cpp --generator gen.cpp"});

}  // namespace
}  // namespace pond
