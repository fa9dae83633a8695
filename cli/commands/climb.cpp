#include "workflow/measure/climb/climb.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/ratio.hpp"
#include "cli/print/table.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string turn_text(const Turn& turn) {
  const bool has_won = turn.decision == "better";
  const auto details = lines_of(trim(turn.detail));
  return fmt::format(
      "{} {}{}{}\n  {}\n{}", styled(fmt::format("Turn {}:", turn.number), Style::bold),
      styled(turn.decision, has_won ? Style::good : Style::notice),
      turn.node ? " " + node_name(*turn.node) : "", turn.message.empty() ? "" : " · " + turn.message,
      turn.outcome,
      details.empty() ? "" : styled("  " + printable(shortened(details.front(), 200)), Style::dim) + "\n");
}

Json turn_json(const Turn& turn) {
  return ratio_json(turn.ratio)
      .set("turn", turn.number)
      .set("decision", turn.decision)
      .set("node", turn.node)
      .set("message", turn.message)
      .set("outcome", turn.outcome)
      .set("detail", turn.detail)
      .set("best", turn.best)
      .set("end", turn.end ? Json(to_string(*turn.end)) : Json());
}

const char* why_it_ended(ClimbEnd end) {
  switch (end) {
    case ClimbEnd::turns: return "its turns are over";
    case ClimbEnd::budget: return "its budget is spent";
    case ClimbEnd::floor: return "the best is within 5% of the floor";
    case ClimbEnd::editor: return "the editor failed, hung or changed nothing three times in a row";
    case ClimbEnd::rules_changed:
      return "the tests, checker, profile or limits have changed; put them back before you go on";
    default: return "no source passes all the cases any longer";
  }
}

class ClimbCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.file, "The file that the editor edits");
    options.arguments("ARGS", arguments_, "The editor's arguments, after --");
    declare_flags(options, request_.source);
    options.text("--editor", "PROGRAM", editor_,
                 "Reads the brief on stdin, edits the files, and prints a line on what it did");
    options.integer("--turns", request_.turns, 1, INT32_MAX, "Stop after this many turns");
    options.time("--budget", request_.budget_ns, "Stop after this long (1h, unless --turns is given)");
    options.time("--editor-timeout", request_.editor_timeout_ns,
                 "Stop an editor after this long (a quarter of the budget, and 15min at most)");
    declare_flags(options, request_.runner_choice);
  }

  Outcome run(Workspace& workspace) override {
    if (editor_.empty()) throw InputError("name the program that edits the source with --editor");
    request_.editor = editor_command(editor_, arguments_);
    const Climbed climbed = climb(workspace, request_, [&](const Turn& turn) {
      log::progress("");
      print(wants_json ? turn_json(turn).dump(-1) + "\n" : printable_with_styles(turn_text(turn)));
    });
    const bool is_fault = climbed.end == ClimbEnd::editor || climbed.end == ClimbEnd::rules_changed ||
                          climbed.end == ClimbEnd::no_best;
    const std::string summary =
        fmt::format("The climb ends after {}, since {}. {} holds {}.", counted(climbed.turns, "turn"),
                    why_it_ended(climbed.end), printable(request_.file), node_name(climbed.best));
    if (wants_json) log::info("{}", summary);
    return {[summary] { return "\n" + summary + "\n"; }, nullptr,
            is_fault ? ExitCode::found_fault : ExitCode::done};
  }

  bool prints_an_object_a_line() const override { return true; }

 private:
  ClimbRequest request_;
  std::string editor_;
  std::vector<std::string> arguments_;
};

const Registration<ClimbCommand> climb_registration(
    {"climb", Group::measure, "Let a program edit a source, turn after turn, and keep what is faster",
     "pond climb main.cpp --editor ./edit.sh --turns 20"});

}  // namespace
}  // namespace pond
