#include "cli/print/ratio.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cli/print/table.hpp"
#include "model/notation.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// "large", "a, b and c", or "12 cases".
std::string cases_that_are(Change change, const Conclusion& conclusion) {
  constexpr size_t most_named = 3;
  std::vector<std::string> names;
  for (const CaseRatio& test : conclusion.cases)
    if (test.ratio.change() == change) names.push_back(printable(test.name));
  if (names.size() > most_named) names = {counted(names.size(), "case")};
  if (conclusion.others && conclusion.others->change() == change)
    names.push_back(fmt::format("most of the {} cases that have no interval", conclusion.others->pairs));
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : fmt::format("{} and {}", join(names, ", "), last);
}

}  // namespace

std::string interval_text(const Ratio& ratio) {
  return ratio.low ? fmt::format("{:.4f} to {:.4f}", *ratio.low, *ratio.high)
                   : fmt::format("unknown below {} pairs", fewest_pairs_for_interval);
}

std::string ratio_sentence(const Ratio& ratio, std::string_view a, std::string_view b) {
  const Change change = ratio.change();
  const char* const tie = ratio.is_negligible() ? "No difference of 0.5% or more" : "No difference shown";
  const std::string claim = change == Change::inconclusive
                                ? styled(fmt::format("{} between {} and {}", tie, a, b), Style::notice)
                                : styled(fmt::format("{} is {} than {}", b, to_string(change), a),
                                         change == Change::faster ? Style::good : Style::bad);
  return fmt::format("{}: ratio {:.4f} ({:+.2f}%), 99% interval {}, {}", claim, ratio.median,
                     100 * (ratio.median - 1), interval_text(ratio), counted(ratio.pairs, "pair"));
}

Json ratio_json(const std::optional<Ratio>& ratio) {
  const Ratio known = ratio.value_or(Ratio());
  return Json::object({{"ratio", ratio ? Json(known.median) : Json()},
                       {"low", known.low},
                       {"high", known.high},
                       {"pairs", known.pairs},
                       {"result", to_string(known.change())},
                       {"negligible", known.is_negligible()}});
}

std::string objective_sentence(Objective objective) {
  const char* meaning = "the geometric mean of the cases' ratios";
  if (objective == Objective::max) meaning = "the ratio of each source's slowest case";
  if (objective == Objective::sum) meaning = "the ratio of the sums over all cases";
  return fmt::format("That is {} (--objective {}).", meaning, to_string(objective));
}

std::string disagreement_line(const Conclusion& conclusion, std::string_view b) {
  if (!conclusion.cases_disagree()) return "";
  return fmt::format("{} {} is faster on {}, and slower on {}.\n",
                     styled("The cases disagree:", Style::notice), b,
                     cases_that_are(Change::faster, conclusion), cases_that_are(Change::slower, conclusion));
}

std::string cases_table(const std::vector<CaseRatio>& cases, std::string_view a, std::string_view b) {
  Table table({"Case", fmt::format(">{}", a), fmt::format(">{}", b), fmt::format(">{} / {}", b, a), ">Pairs",
               "99% interval"});
  for (const CaseRatio& test : cases) {
    const Style style = test.deciding ? Style::plain : Style::dim;
    table.add(
        {Cell(test.name, style), format_time(std::llround(test.a_ns)), format_time(std::llround(test.b_ns)),
         fmt::format("{:.4f}", test.ratio.median), std::to_string(test.ratio.pairs),
         test.deciding || test.ratio.low ? Cell(interval_text(test.ratio)) : Cell("decides nothing", style)});
  }
  return table.render();
}

Json cases_json(const std::vector<CaseRatio>& cases) {
  return Json::array(cases, [](const CaseRatio& test) {
    return ratio_json(test.ratio)
        .set("name", test.name)
        .set("a_ns", std::llround(test.a_ns))
        .set("b_ns", std::llround(test.b_ns))
        .set("deciding", test.deciding);
  });
}

Outcome present_interrupted(const std::string& text, Json json) {
  json.set("error", Interrupted().what()).set("exit_code", static_cast<int>(ExitCode::interrupted));
  return {[text] { return text + "Interrupted: this is what was measured until then.\n"; },
          [json] { return json; }, ExitCode::interrupted};
}

}  // namespace pond
