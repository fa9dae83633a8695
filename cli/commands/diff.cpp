#include "workflow/build/diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/table.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string hunk_place(const Hunk::Side& side) {
  return fmt::format("{}:{}", display_path(side.file), side.line);
}

std::string hunk_text(const Hunk& hunk) {
  std::string text = styled(fmt::format("@@ {} -> {}{}{}", hunk_place(hunk.removed), hunk_place(hunk.added),
                                        hunk.function.empty() ? "" : " in ", hunk.function),
                            Style::notice) +
                     "\n";
  for (const auto& statement : hunk.removed.statements) text += styled("- " + statement, Style::bad) + "\n";
  for (const auto& statement : hunk.added.statements) text += styled("+ " + statement, Style::good) + "\n";
  return text + "\n";
}

std::string diff_text(const Differences& found) {
  const SourceDiff& diff = found.diff;
  std::string text;
  for (const Hunk& hunk : diff.hunks)
    if (!hunk.only_substitutions) text += hunk_text(hunk);
  Table summary;
  for (const auto& [name, from, to] : found.knobs)
    summary.add({"knob", fmt::format("{}: {} -> {}", name, from, to)});
  for (const auto& [label, list] :
       {std::pair("renamed", &diff.renames), std::pair("replaced", &diff.substitutions)})
    for (const auto& [from, to, count] : *list)
      summary.add({label, fmt::format("{} -> {}", from, to), counted(count, "time")});
  text += summary.render();
  text +=
      diff.hunks.empty() ? "No change in the code" : counted(diff.hunks.size(), "hunk") + " of real change";
  if (const auto hidden = std::ranges::count(diff.hunks, true, &Hunk::only_substitutions))
    text += fmt::format(", {} of them only the replacements above", hidden);
  if (found.same_machine_code)
    text += *found.same_machine_code ? ". The machine code is the same" : ". The machine code differs";
  return text + ".\n";
}

Json diff_json(const Differences& found) {
  const auto replacement_json = [](const Replacement& item) {
    return Json::object({{"from", item.from}, {"to", item.to}, {"count", item.count}});
  };
  const auto knob_json = [](const KnobChange& knob) {
    return Json::object({{"name", knob.name}, {"from", knob.from}, {"to", knob.to}});
  };
  const auto side_json = [](const Hunk::Side& side) {
    return Json::object(
        {{"file", display_path(side.file)}, {"line", side.line}, {"statements", side.statements}});
  };
  const auto hunk_json = [&](const Hunk& hunk) {
    return Json::object({{"function", hunk.function},
                         {"removed", side_json(hunk.removed)},
                         {"added", side_json(hunk.added)}});
  };
  return Json::object({{"code_hunks", found.diff.hunks.size()},
                       {"renames", Json::array(found.diff.renames, replacement_json)},
                       {"substitutions", Json::array(found.diff.substitutions, replacement_json)},
                       {"knobs", Json::array(found.knobs, knob_json)},
                       {"same_machine_code", found.same_machine_code},
                       {"hunks", Json::array(found.diff.hunks, hunk_json)}});
}

class DiffCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("A", request_.specs[0], "Before: any SRC");
    options.argument("B", request_.specs[1], "After");
    declare_flags(options, request_.source);
    options.flag("--no-compile", request_.no_compile, "Do not check whether the machine code is the same");
  }

  Outcome run(Workspace& workspace) override {
    Differences found = diff_two_sources(workspace, request_);
    const ExitCode code = found.any() ? ExitCode::found_fault : ExitCode::done;
    return present(std::move(found), diff_text, diff_json, code);
  }

 private:
  DiffRequest request_;
};

const Registration<DiffCommand> diff_registration({"diff", Group::build,
                                                   "Show what really changed between two sources",
                                                   "pond diff @12 mmmf4k/ring16"});

}  // namespace
}  // namespace pond
