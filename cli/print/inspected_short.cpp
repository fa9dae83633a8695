#include "cli/print/inspected_short.hpp"

#include "cli/print/breakdown.hpp"
#include "cli/print/inspected.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// `make` takes the most entries that a list may have.
template <class Make>
Json cut_to_fit(const Make& make) {
  constexpr size_t most_bytes = 3000;
  for (size_t most = 5;; --most)
    if (Json json = make(most); most == 0 || json.dump().size() < most_bytes) return json;
}

Json outcome_json(const Inspection& report, size_t most) {
  constexpr size_t text_bytes = 200;
  Json findings = Json::array(), skipped = Json::array();
  for (size_t kept = 0; const AsmFinding& finding : report.lint.findings)
    if (finding.is_fault() && kept++ < most) findings.push(finding.json());
  for (size_t kept = 0; const std::string& reason : report.skipped)
    if (kept++ < most) skipped.push(shortened(reason, text_bytes / 2));
  return inspected_parts::run_json(report)
      .set("source", shortened(report.label, text_bytes))
      .set("message", shortened(report.run ? report.run->message : "", text_bytes))
      .set("findings", findings)
      .set("skipped", skipped);
}

}  // namespace

Json short_inspection_json(const Inspection& report) {
  return cut_to_fit([&](size_t most) {
    Json json = with_first_screen(outcome_json(report, most), report, most);
    Json lines = Json::array();  // the advice has the first claim on the room
    for (size_t kept = 0; const Json& line : json["lines"].items())
      if (kept++ < most / 2) lines.push(line);
    return json.set("lines", lines);
  });
}

Json short_pair_json(const PairInspection& inspected) {
  return cut_to_fit([&](size_t most) {
    Json parts = Json::array();
    for (size_t kept = 0; const TimePart& part : inspected.parts)
      if (part.differs && kept++ < most) parts.push(inspected_parts::part_json(inspected, part));
    const auto& ratio = inspected.ratio;
    return Json::object({{"a", outcome_json(inspected.sides[0], most)},
                         {"b", outcome_json(inspected.sides[1], most)},
                         {"ratio", ratio ? Json(ratio->median) : Json()},
                         {"low", ratio ? Json(ratio->low) : Json()},
                         {"high", ratio ? Json(ratio->high) : Json()},
                         {"parts", parts}});
  });
}

}  // namespace pond
