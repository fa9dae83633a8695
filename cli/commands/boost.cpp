#include "workflow/measure/boost/boost.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/judged.hpp"
#include "cli/print/ratio.hpp"
#include "cli/print/table.hpp"
#include "history/store.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string boost_steps_table(const Boosted& boosted) {
  Table table({"Step", "", ">Gain", "Why", "By hand"});
  for (const auto& step : boosted.steps)
    table.add({step.name, step.kept ? Cell("kept", Style::good) : Cell("dropped", Style::dim),
               step.ratio ? fmt::format("{:.2f}x", 1 / step.ratio->median) : "", step.reason,
               step.kept ? step.by_hand : ""});
  return table.render();
}

std::string boost_refusal(const Judged& original) {
  const JudgeResult& result = original.result;
  const auto failed = std::ranges::find_if(
      result.cases, [](const CaseResult& test) { return test.verdict != Verdict::accepted; });
  return fmt::format("{} gets {}{}, and only an accepted source can be boosted.\n{}",
                     printable(original.label), styled(to_string(result.verdict), Style::bad),
                     failed == result.cases.end() ? "" : " on " + printable(failed->name),
                     result.verdict == Verdict::compile_error ? printable(result.compiler_output) : "");
}

std::string boosted_text(const Boosted& boosted) {
  if (boosted.original.result.verdict != Verdict::accepted) return boost_refusal(boosted.original);
  const std::string parent = node_name(boosted.original.node);
  std::string text = boost_steps_table(boosted) + "\n";
  const auto ratio = boosted.tried ? boosted.tried->meeting.ratio() : std::nullopt;
  if (ratio && ratio->low)
    text += ratio_sentence(*ratio, parent, node_name(boosted.tried->judged.node)) + "\n";
  if (!boosted.file.empty() && ratio->change() == Change::inconclusive)
    text += fmt::format(
        "The gain is likely, but the budget ended after {}, before an interval showed it. `pond try {}` goes "
        "on.\n",
        counted(ratio->pairs, "pair"), node_name(boosted.tried->judged.node));
  if (boosted.file.empty())
    return fmt::format("{}Nothing made {} faster in {}, so no file was written.\n", text,
                       printable(boosted.original.label), format_wait(boosted.spent_ns));

  const Tried& tried = *boosted.tried;
  const JudgeResult& result = tried.judged.result;
  text += fmt::format(
      "It is Accepted on {}, with {} where the original has {}{}.\n", counted(result.cases.size(), "case"),
      format_memory(result.memory_kb), format_memory(boosted.original.result.memory_kb),
      boosted.stress_runs ? ", and passed " + counted(*boosted.stress_runs, "stress run") : "");
  text += fmt::format("{} is {}, {} as fast as {}", printable(display_path(boosted.file)),
                      node_name(tried.judged.node),
                      styled(fmt::format("{:.2f} times", 1 / ratio->median), Style::good), parent);
  if (tried.best)
    text +=
        tried.best == tried.judged.node ? ", and is now the best" : ". The best is " + node_name(*tried.best);
  return text + ".\n";
}

Json boost_step_json(const boosting::StepResult& step) {
  return ratio_json(step.ratio)
      .set("name", step.name)
      .set("kept", step.kept)
      .set("reason", step.reason)
      .set("by_hand", step.by_hand);
}

Json boosted_json(const Boosted& boosted) {
  const auto& tried = boosted.tried;
  return ratio_json(tried ? tried->meeting.ratio() : std::nullopt)
      .set("node", tried ? Json(tried->judged.node) : Json())
      .set("file", boosted.file.empty() ? Json() : Json(boosted.file.string()))
      .set("steps", Json::array(boosted.steps, boost_step_json))
      .set("parent", boosted.original.node)
      .set("best", tried ? Json(tried->best) : Json())
      .set("stress_runs", boosted.stress_runs)
      .set("spent_ns", boosted.spent_ns)
      .set("original", judged_json(boosted.original))
      .set("judged", tried ? judged_json(tried->judged) : Json());
}

class BoostCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, source_help);
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    declare_flags(options, request_.measuring, "Take about this long in all (2min)");
    options.text("-o,--output", "FILE", request_.output, "Where to write the result (NAME.boosted.cpp)");
    options.repeated("--skip", "STEP", request_.skipped,
                     "Leave out io, memory, start, exit, clang, clang-pgo, gcc, O3, unroll or isa");
  }

  Outcome run(Workspace& workspace) override {
    const auto runner = request_.measuring.runner_in(workspace, default_boost_budget_ns);
    const Boosted boosted = boost_source(workspace, *runner, request_);
    return present(boosted, boosted_text, boosted_json,
                   boosted.file.empty() ? ExitCode::found_fault : ExitCode::done);
  }

 private:
  BoostRequest request_;
};

const Registration<BoostCommand> boost_registration(
    {"boost", Group::measure, "Make a source faster without changing what it does, and write it as one file",
     "pond boost main.cpp -p tests/ -o fast.cpp"});

}  // namespace
}  // namespace pond
