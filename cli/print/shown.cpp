#include "cli/print/shown.hpp"

#include <fmt/format.h>

#include "cli/print/nodes.hpp"
#include "cli/print/ratio.hpp"
#include "cli/print/submissions.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string shown_section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", styled(title, Style::notice), body);
}

std::string shown_facts(const ShownNode& shown) {
  const auto& node = shown.node;
  Table table;
  const auto fact = [&](const char* name, const std::string& value) {
    if (!value.empty()) table.add({{name, Style::bold}, value});
  };
  fact("Node",
       node_name(node.id) + (node.placeholder ? " (a placeholder: `pond pull` fetches its source)" : ""));
  fact("Problem", node.problem);
  fact("Standing", node.is_best ? "@best" : "");
  fact("Fails", node.refuting_case.empty() ? "" : "the saved case " + node.refuting_case);
  fact("Variant", node.variant);
  fact("Kernel", node.kernel);
  fact("Knobs", to_string(node.knobs));
  fact("Author", node.author);
  fact("Message", node.message);
  fact("Tags", join(node.tags, " "));
  if (node.verdict) fact("Setting", to_string(node.setting));
  fact("Recorded", node.created + " UTC");
  fact("Parents", node_names(node.parents));
  fact("Children", shortened(node_names(shown.children), 200));
  return table.render();
}

std::string shown_runs(const ShownNode& shown) {
  std::vector<lineage::StoredSetting> settings;
  settings.reserve(shown.runs.size());
  for (const auto& run : shown.runs) settings.push_back(run.setting);
  const auto differences = setting_differences(settings);
  Table table({"When (UTC)", "Verdict", ">Time", ">Memory", ">Seed", "Setting", "Message"});
  for (size_t i = 0; i < shown.runs.size(); ++i) {
    const lineage::Run& run = shown.runs[i];
    const std::string_view verdict = to_string(run.verdict);
    table.add({run.created,
               {fmt::format("{}{}{}", verdict, run_remark(run.official, run.cut_short),
                            run.relies_on_linux ? " (on Linux only)" : ""),
                style_of_verdict(verdict)},
               format_time(run.time_ns),
               format_memory(run.memory_kb),
               std::to_string(run.seed),
               differences[i],
               run.message == shown.node.message ? "" : run.message});
  }
  return table.render();
}

std::string shown_cases(const ShownNode& shown) {
  if (shown.cases.size() < 2) return "";  // the chain of gains says it all
  const auto& parents = shown.node.parents;
  Table table({"Case", ">Time", parents.empty() ? "Parent" : ">" + node_name(parents[0]), ">Change"});
  for (const auto& test : shown.cases)
    table.add({test.name, format_time(test.time_ns), test.before_ns ? format_time(test.before_ns) : "",
               change_cell(test.change)});
  return table.render();
}

std::string shown_submissions(const ShownNode& shown) {
  Table table({"Submission", "Author", "Verdict", ">Time", ">Memory", "Language", "Submitted"});
  for (const auto& entry : shown.submissions)
    table.add({format_ref(entry.ref),
               entry.author,
               {entry.final ? entry.result.verdict : "no result yet", style_of_verdict(entry.result.verdict)},
               format_time(entry.result.time_ns),
               format_memory(entry.result.memory_kb),
               entry.language,
               entry.submitted});
  const auto& remote = shown.node.remote;
  return table.render() + (remote && !remote->cases.empty() ? "\n" + online_cases_table(remote->cases) : "");
}

// Each comparison is followed by its cases.
std::string shown_comparisons(const ShownNode& shown) {
  std::vector<lineage::StoredSetting> settings;
  settings.reserve(shown.comparisons.size() + 1);
  for (const auto& pair : shown.comparisons) settings.push_back({pair.setting, 0, shown.node.problem});
  if (shown.node.verdict) settings.push_back(shown.node.setting);
  const auto differences = setting_differences(settings);
  Table table({"A", "B", "Of", "B is", ">B/A", "Interval", ">Pairs", "Outputs", "Setting"});
  const auto add = [&](std::vector<Cell> row, const std::optional<Ratio>& measured,
                       const std::vector<Cell>& end) {
    const Ratio ratio = measured.value_or(Ratio());
    row.insert(row.end(), {to_string(ratio.change()), measured ? fmt::format("{:.4f}", ratio.median) : "",
                           ratio.low ? interval_text(ratio) : "", std::to_string(ratio.pairs)});
    row.insert(row.end(), end.begin(), end.end());
    table.add(std::move(row));
  };
  for (size_t i = 0; i < shown.comparisons.size(); ++i) {
    const lineage::Comparison& pair = shown.comparisons[i];
    add({node_name(pair.a), node_name(pair.b), {to_string(pair.objective), Style::bold}}, pair.ratio,
        {pair.identical_output ? "identical" : "differ", differences[i]});
    for (const CaseRatio& test : pair.cases) add({"", "", "  " + test.name}, test.ratio, {"", ""});
  }
  return table.render();
}

std::string shown_notes(const ShownNode& shown) {
  Table table;
  for (const auto& note : shown.notes)
    table.add({note.created, {note.dead_end ? "dead end" : "", Style::bad}, note.figure, note.text});
  return table.render();
}

std::string shown_citations(const ShownNode& shown) {
  Table table({"Submission", "Author", "Credit", "What was taken"});
  for (const auto& cited : shown.citations)
    table.add({format_ref(cited.ref), cited.author, cited.direct ? "direct" : "inherited",
               shortened(cited.taken, 80)});
  return table.render();
}

std::string shown_chain(const lineage::Chain& chain) {
  if (chain.length < 2) return "";
  std::string text = node_table(chain.steps);
  if (chain.length > chain.steps.size())
    text += fmt::format("The last {} of {}; --steps lists more.\n", chain.steps.size(), chain.length);
  for (const auto& [where, gain] : {std::pair("Here", chain.local), std::pair("Online", chain.remote)})
    if (gain)
      text += fmt::format("{}: {} since {}\n", where, format_change(gain->change), node_name(gain->since));
  return text;
}

Json run_json(const lineage::Run& run) {
  return Json::object({{"id", run.id},
                       {"verdict", to_string(run.verdict)},
                       {"time_ns", run.time_ns},
                       {"memory_kb", run.memory_kb},
                       {"official", run.official},
                       {"cut_short", run.cut_short},
                       {"relies_on_linux", run.relies_on_linux},
                       {"machine", run.setting.machine},
                       {"profile", run.setting.profile},
                       {"compiler", run.setting.compiler},
                       {"language", run.setting.language},
                       {"tests", run.setting.tests.empty() ? Json() : Json(run.setting.tests)},
                       {"seed", run.seed},
                       {"message", run.message},
                       {"created", run.created}});
}

Json case_change_json(const lineage::CaseChange& test) {
  return with_change(
      Json::object({{"name", test.name}, {"time_ns", test.time_ns}, {"parent_time_ns", test.before_ns}}),
      test.change);
}

Json stored_comparison_json(const lineage::Comparison& pair) {
  const auto case_json = [](const CaseRatio& test) { return ratio_json(test.ratio).set("name", test.name); };
  return ratio_json(pair.ratio)
      .set("a", pair.a)
      .set("b", pair.b)
      .set("objective", to_string(pair.objective))
      .set("identical_output", pair.identical_output)
      .set("machine", pair.setting.machine)
      .set("cases", Json::array(pair.cases, case_json));
}

Json note_json(const lineage::Note& note) {
  return Json::object(
      {{"text", note.text}, {"dead_end", note.dead_end}, {"figure", note.figure}, {"created", note.created}});
}

Json citation_json(const lineage::Citation& cited) {
  return Json::object({{"ref", format_ref(cited.ref)},
                       {"author", cited.author},
                       {"direct", cited.direct},
                       {"url", cited.url},
                       {"taken", cited.taken}});
}

Json gain_json(const std::optional<lineage::Chain::Gain>& gain) {
  return gain ? with_change(Json::object({{"since", gain->since}}), gain->change) : Json();
}

}  // namespace

std::string shown_text(const ShownNode& shown) {
  return shown_facts(shown) + shown_section("Runs", shown_runs(shown)) +
         shown_section("Cases", shown_cases(shown)) + shown_section("Online", shown_submissions(shown)) +
         shown_section("Comparisons", shown_comparisons(shown)) + shown_section("Notes", shown_notes(shown)) +
         shown_section("Cites", shown_citations(shown)) +
         shown_section("Chain of gains", shown_chain(shown.chain));
}

Json shown_json(const ShownNode& shown) {
  return node_json(shown.node)
      .set("children", shown.children)
      .set("runs", Json::array(shown.runs, run_json))
      .set("cases", Json::array(shown.cases, case_change_json))
      .set("submissions", Json::array(shown.submissions, submission_json))
      .set("comparisons", Json::array(shown.comparisons, stored_comparison_json))
      .set("notes", Json::array(shown.notes, note_json))
      .set("cites", Json::array(shown.citations, citation_json))
      .set("chain", nodes_json(shown.chain.steps))
      .set("chain_length", shown.chain.length)
      .set("gain", gain_json(shown.chain.local))
      .set("remote_gain", gain_json(shown.chain.remote));
}

}  // namespace pond
