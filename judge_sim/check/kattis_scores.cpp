#include "judge_sim/check/kattis_scores.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Kattis counts the memory limit among the run-time errors.
std::string_view kattis_code(Verdict verdict) {
  switch (verdict) {
    case Verdict::accepted: return "AC";
    case Verdict::wrong_answer: return "WA";
    case Verdict::time_limit: return "TLE";
    case Verdict::output_limit: return "OLE";
    default: return "RTE";
  }
}

std::optional<double> finite_score(std::string_view text) {
  text = trim(text);
  const auto number = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

std::optional<double> kattis_points(const Jury& validator, const Case& test, std::string_view score,
                                    std::string_view multiplier) {
  using enum Case::Marking;
  const auto fault = [&](std::string_view what) {
    return ToolError("{} failed on the case {}: {}", validator.name(), test.name, what);
  };
  if (test.marking == by_verdict) return std::nullopt;
  if (!multiplier.empty()) {
    if (!score.empty()) throw fault("it wrote both score.txt and score_multiplier.txt");
    const double share = finite_score(multiplier).value_or(-1);
    if (share < 0 || share > 1) throw fault("score_multiplier.txt must hold a number from 0 to 1");
    if (test.marking == bounded) return share * test.points;
  }
  if (score.empty() && test.marking == demanded)
    throw fault("it wrote no score.txt, and no max_score is stated");
  if (score.empty()) return std::nullopt;
  const auto points = finite_score(score);
  if (!points)
    throw fault(fmt::format("score.txt holds '{}', which is no number", shortened(trim(score), 40)));
  if (test.marking != open && *points < 0) throw fault("score.txt holds a negative number");
  if (test.marking == bounded && *points > test.points * (1 + 1e-6))
    throw fault(fmt::format("it gives {:g} points, and the case is worth {:g}", *points, test.points));
  return points;
}

Mark ask_scorer(const Jury& scorer, const std::vector<std::string>& arguments,
                const std::vector<Mark>& members) {
  std::string lines;
  for (const Mark& member : members)
    lines += fmt::format("{} {}\n", kattis_code(member.verdict), member.points);
  const JuryRun run =
      scorer.run({.arguments = {arguments.begin(), arguments.end()}, .input = TestText(lines).open().get()});
  if (!run.ok()) throw ToolError("{} failed: {}", scorer.name(), run.failure());
  const auto words = words_of(run.out.bytes());
  if (const auto points = words.size() == 2 ? finite_score(words[1]) : std::nullopt) {
    // A member's own verdict is the more exact.
    const auto same =
        std::ranges::find(members, words[0], [](const Mark& one) { return kattis_code(one.verdict); });
    if (same != members.end()) return {same->verdict, *points};
    const auto verdict = parse_verdict(words[0] == "RTE" ? "RE" : words[0]);
    if (verdict && verdict != Verdict::compile_error) return {*verdict, *points};
  }
  throw ToolError("{} failed: it printed '{}', and not a verdict and a score", scorer.name(),
                  shortened(trim(run.out.bytes()), 200));
}

}  // namespace pond
