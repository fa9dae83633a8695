#include "cli/print/compared.hpp"

#include <fmt/format.h>

#include "cli/print/ratio.hpp"
#include "cli/print/table.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr const char* side_names[] = {"A", "B"};

std::string outputs_sentence(const Compared& compared) {
  const auto& difference = compared.difference;
  if (!difference && !compared.identical_output) return "The outputs could not be compared.";
  if (difference && difference->differing > 0)
    return fmt::format("The outputs differ in {} of {}, by at most {:.4g}.", difference->differing,
                       counted(difference->elements, "element"), difference->largest);
  return compared.same_code ? "The outputs are identical. So is the machine code."
                            : "The outputs are identical.";
}

std::string layout_sentence(const ComparedSources& result) {
  if (result.as_linked)
    return "Each ran as the judge would link it, so a difference may be the luck of layout.\n";
  const auto& [a, b] = result.compared.conclusion.layout_effects;
  if (!a || !b) return "";
  const auto amount = [](const LayoutEffect& effect) {
    return fmt::format("{:.1f}%{}", 100 * effect.spread, effect.shown ? "" : " (within noise)");
  };
  return fmt::format("Layout alone moves A by {} and B by {}.\n", amount(*a), amount(*b));
}

std::string conclusion_text(const ComparedSources& result) {
  const Conclusion& conclusion = result.compared.conclusion;
  if (!conclusion.overall) return "No round was timed, so nothing is shown about their times.\n";
  std::string text = fmt::format("{}\n{}\n", cases_table(conclusion.cases, "A", "B"),
                                 ratio_sentence(*conclusion.overall, "A", "B"));
  if (conclusion.cases.size() > 1) text += objective_sentence(result.objective) + "\n";
  if (const auto side = conclusion.stopped_side)
    text += fmt::format(
        "{} was stopped once it had lost each pair by far; its time is from a whole run before.\n",
        side_names[*side]);
  return text + disagreement_line(conclusion, "B") + layout_sentence(result);
}

}  // namespace

std::string compared_text(const ComparedSources& result) {
  const Compared& compared = result.compared;
  Table sides;
  for (const int side : {0, 1}) {
    const std::string node = fmt::format("@{}", result.nodes[side]);
    sides.add(
        {Cell(side_names[side], Style::bold), result.labels[side], node == result.labels[side] ? "" : node});
  }
  std::string text =
      fmt::format("{}{}\n\n", sides.render(), styled("on " + printable(result.setting.machine), Style::dim));
  for (const int side : {0, 1})
    if (const auto& failure = compared.failures[side])
      text += fmt::format("{} failed: {}\n{}\n\n", side_names[side],
                          styled(to_string(failure->verdict), Style::bad), printable(trim(failure->message)));
  if (!compared.failed()) text += conclusion_text(result);
  if (!compared.is_checked) text += "The answers were not all checked. ";
  return text + outputs_sentence(compared) + "\n";
}

Json compared_json(const ComparedSources& result) {
  const Compared& compared = result.compared;
  Json json = ratio_json(compared.conclusion.overall);
  json.set("objective", to_string(result.objective))
      .set("as_linked", result.as_linked)
      .set("machine", result.setting.machine)
      .set("interrupted", compared.interrupted)
      .set("round_ns", compared.failed() ? Json() : Json(compared.round_ns))
      .set("identical_output", compared.identical_output)
      .set("same_machine_code", compared.same_code);
  if (const auto& difference = compared.difference)
    json.set("output", Json::object({{"differing", difference->differing},
                                     {"elements", difference->elements},
                                     {"largest_difference", difference->largest}}));
  for (const int side : {0, 1}) {
    const Failure outcome = compared.failures[side].value_or(Failure{Verdict::accepted, ""});
    const auto& effect = compared.conclusion.layout_effects[side];
    json.set(
        lower(side_names[side]),
        Json::object(
            {{"source", result.labels[side]},
             {"node", result.nodes[side]},
             {"verdict",
              compared.is_checked || compared.failures[side] ? Json(to_string(outcome.verdict)) : Json()},
             {"stopped_early", compared.conclusion.stopped_side == side},
             {"message", outcome.message},
             {"layout",
              effect ? Json::object({{"spread", effect->spread}, {"shown", effect->shown}}) : Json()}}));
  }
  return json.set("cases", cases_json(compared.conclusion.cases))
      .set("cases_disagree", compared.conclusion.cases_disagree())
      .set("warnings", compared.warnings);
}

}  // namespace pond
