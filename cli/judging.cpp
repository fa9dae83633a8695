#include "cli/judging.hpp"

#include "cli/flags.hpp"
#include "cli/print/judged.hpp"

namespace pond {

void declare_flags(Options& options, JudgeRequest& request) {
  options.argument("SRC", request.spec, source_help);
  declare_flags(options, request.source);
  declare_flags(options, request.conditions);
  options.integer("--runs", request.runs, 1, 10'000, "Timed runs of each case (usually 5, and 1 for try)");
  options.repeated("--parent", "SRC", request.parents,
                   "What it descends from, in place of its kernel's last node");
  options.text("-m,--message", "TEXT", request.message, "What was changed");
}

Outcome judge_with_rows(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                        bool wants_json) {
  JudgedTable table(source, request);
  const Judged judged =
      judge_source(workspace, source, request, [&](const JudgeResult& judging, const CaseResult& test) {
        if (!wants_json) print(table.row(judging, test));
      });
  return present(
      judged, [text = table.rest(judged)](const Judged&) { return text; }, judged_json,
      judged.result.verdict == Verdict::accepted && !judged.result.partial ? ExitCode::done
                                                                           : ExitCode::found_fault);
}

}  // namespace pond
