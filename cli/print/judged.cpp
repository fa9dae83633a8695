#include "cli/print/judged.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/print/table.hpp"
#include "judge_sim/stats/statistics.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t most_explained_cases = 5;

// With the longest verdict, these make 80 columns. A longer title gets a line of its own.
constexpr size_t narrowest_title = 14, widest_title = 22, time_width = 11, spread_width = 7,
                 memory_width = 17;

Cell verdict_cell(Verdict verdict) { return {to_string(verdict), style_of_verdict(to_string(verdict))}; }

std::string spread_text(const CaseResult& test) {
  return test.samples_ns.size() < 2 ? ""
                                    : fmt::format("±{:.{}f}%", 100 * spread(test.samples_ns),
                                                  spread(test.samples_ns) < 0.9995 ? 1 : 0);
}

// A line under the row of a case that a checker has scored, or whose output is checked element by element.
std::string details_line(const CaseResult& test) {
  if (test.points && test.verdict == Verdict::accepted)
    return styled(fmt::format("  {:g} points", *test.points), Style::dim) + "\n";
  if (!test.over_tolerance) return "";
  std::vector<std::string> details;
  if (test.accuracy)
    details.push_back(fmt::format("error {:.4g} of {:.4g} allowed", test.accuracy->max_abs_error,
                                  test.accuracy->tolerance));
  details.push_back(fmt::format("{} wrong", *test.over_tolerance));
  if (test.page_faults) details.push_back(counted(*test.page_faults, "fault"));
  details.push_back("output " + test.output_sha256.substr(0, 12));
  return styled("  " + join(details, ", "), Style::dim) + "\n";
}

std::string margin_text(const Margin& margin) {
  return fmt::format(
      "\nMargin: the worst error is {:.1f}% of the tolerance, and {} of {} failed.\n"
      "Modelled: it fails on {:.2g}% of new inputs, if its errors are independent\nand normal with the "
      "measured rms.\n",
      100 * margin.worst_share, margin.failed, counted(margin.inputs, "input"), 100 * margin.failure_chance);
}

// Unless one group is all that there is.
std::string groups_text(const JudgeResult& result) {
  if (result.groups.size() < 2) return "";
  Table table({"Group", ">Score", "Verdict"});
  for (const GroupResult& group : result.groups)
    table.add({group.name, fmt::format("{:g}", group.score), verdict_cell(group.verdict)});
  return "\n" + table.render();
}

Json judged_case_json(const CaseResult& test) {
  const auto accuracy = [&](double Accuracy::* field) {
    return test.accuracy ? Json(*test.accuracy.*field) : Json();
  };
  return Json::object({{"name", test.name},
                       {"seed", test.seed},
                       {"verdict", to_string(test.verdict)},
                       {"message", test.message},
                       {"file", test.crash_file.empty() ? Json() : Json(test.crash_file)},
                       {"line", test.crash_file.empty() ? Json() : Json(test.crash_line)},
                       {"context", test.context},
                       {"score", test.score},
                       {"time_ns", test.time_ns},
                       {"samples_ns", test.samples_ns},
                       {"memory_kb", test.memory_kb},
                       {"page_faults", test.page_faults},
                       {"max_abs_error", accuracy(&Accuracy::max_abs_error)},
                       {"rms_error", accuracy(&Accuracy::rms_error)},
                       {"tolerance", accuracy(&Accuracy::tolerance)},
                       {"over_tolerance", test.over_tolerance},
                       {"output_sha256", test.output_sha256.empty() ? Json() : Json(test.output_sha256)},
                       {"stderr", test.errors}});
}

}  // namespace

JudgedTable::JudgedTable(const Source& source, const JudgeRequest& request)
    : label_(source.label), several_seeds_(request.seeds > 1), title_width_(narrowest_title) {
  const uint64_t last_seed = source.problem->seed + request.seeds.value_or(1) - 1;
  for (const Case& test : source.problem->cases)
    title_width_ = std::clamp(display_width(title_of({.name = test.name, .seed = last_seed})) + 2,
                              title_width_, widest_title);
}

std::string JudgedTable::title_of(const CaseResult& test) const {
  return several_seeds_ ? fmt::format("{} seed {}", test.name, test.seed) : test.name;
}

std::string JudgedTable::line(const Cell& title, std::string_view time, std::string_view spread,
                              std::string_view memory, const Cell& status, Style style) const {
  const bool fits = display_width(title.text) <= title_width_;
  return (fits ? "" : title.text + "\n") +
         styled(fmt::format("{:<{}}{:>{}}{:>{}}{:>{}}  ", fits ? title.text : "", title_width_, time,
                            time_width, spread, spread_width, memory, memory_width),
                style) +
         styled(status.text, status.style) + "\n";
}

std::string JudgedTable::heading(const JudgeResult& judging) const {
  const bool compiled = judging.verdict != Verdict::compile_error;
  return fmt::format("{}  {}\n\n", styled(label_, Style::bold),
                     styled(fmt::format("{}, {}, profile {}", judging.setting.compiler,
                                        judging.setting.language, judging.setting.profile),
                            Style::dim)) +
         line("Case", "Time", "Spread", "Memory", {"Status", Style::bold}, Style::bold) +
         line("Compilation", "N/A", "", "N/A",
              compiled ? Cell("Compile OK", Style::good) : verdict_cell(judging.verdict));
}

std::string JudgedTable::row(const JudgeResult& judging, const CaseResult& test) {
  return (rows_++ == 0 ? heading(judging) : "") +
         line(title_of(test), format_time(test.time_ns), spread_text(test), format_memory(test.memory_kb),
              verdict_cell(test.verdict)) +
         details_line(test);
}

std::string JudgedTable::explanations(const JudgeResult& result) const {
  if (result.verdict == Verdict::compile_error) return "\n" + printable(trim(result.compiler_output)) + "\n";
  std::string text;
  size_t explained = 0;
  for (const CaseResult& test : result.cases) {
    if (test.verdict == Verdict::accepted || ++explained > most_explained_cases) continue;
    text += fmt::format("\n{}: {}\n", styled(title_of(test), Style::bold), printable(test.message));
    for (const auto line : lines_of(test.context)) text += fmt::format("  {}\n", printable(line));
    if (explained > 1) continue;
    auto lines = lines_of(trim(test.errors));
    lines.resize(std::min<size_t>(lines.size(), 20));
    for (const auto said : lines) text += styled("  stderr| " + shortened(said, 200), Style::dim) + "\n";
  }
  if (result.skipped_cases > 0)
    text += fmt::format("\nStopped with {} not run.\n", counted(result.skipped_cases, "case"));
  return text;
}

std::string JudgedTable::rest(const Judged& judged) {
  const JudgeResult& result = judged.result;
  std::string text = result.cases.empty() ? heading(result) : "";
  while (rows_ < result.cases.size()) text += row(result, result.cases[rows_]);
  text += explanations(result);
  text += groups_text(result);
  if (judged.margin) text += margin_text(*judged.margin);
  Table total;
  total.add({verdict_cell(result.verdict), "Score: " + format_score(result.score, result.full_score),
             result.time_ns ? format_time(result.time_ns) : "",
             result.memory_kb ? format_memory(result.memory_kb) : "",
             fmt::format("stored as @{}", judged.node),
             Cell(result.official ? "" : "(not ranked)", Style::dim),
             Cell(judged.run_of ? fmt::format("(by the run of @{})", *judged.run_of) : "", Style::dim)});
  return text + "\n" + total.render();
}

Json group_json(const GroupResult& group) {
  return Json::object({{"name", group.name}, {"verdict", to_string(group.verdict)}, {"score", group.score}});
}

Json judged_json(const Judged& judged) {
  const JudgeResult& result = judged.result;
  Json json = Json::object({{"verdict", to_string(result.verdict)},
                            {"score", result.score},
                            {"full_score", result.full_score},
                            {"partial", result.partial},
                            {"groups", Json::array(result.groups, group_json)},
                            {"time_ns", result.time_ns},
                            {"memory_kb", result.memory_kb},
                            {"node", judged.node},
                            {"official", result.official},
                            {"run_of", judged.run_of},
                            {"machine", result.setting.machine},
                            {"compiler", result.setting.compiler},
                            {"profile", result.setting.profile},
                            {"language", result.setting.language},
                            {"compiler_output", result.compiler_output},
                            {"warnings", result.warnings},
                            {"skipped_cases", result.skipped_cases},
                            {"cases", Json::array(result.cases, judged_case_json)}});
  if (const auto& margin = judged.margin)
    json.set("margin",
             Json::object({{"inputs", margin->inputs},
                           {"failed", margin->failed},
                           {"worst_error_over_tolerance", margin->worst_share},
                           {"failure_chance", margin->failure_chance},
                           {"assumption", "errors are independent and normal, with the measured rms"}}));
  return json;
}

}  // namespace pond
