#include "cli/html/card.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "cli/html/breakdown_bars.hpp"
#include "cli/html/charts.hpp"
#include "cli/print/nodes.hpp"
#include "lineage/pairings.hpp"
#include "model/notation.hpp"

namespace pond::report {
namespace {

constexpr size_t most_diff_lines = 120, most_runs = 10, most_comparisons = 10, most_unfolded_cases = 8;

Html verdict_html(std::string_view verdict) {
  return html(R"(<span class="{}">{}</span>)", verdict == "Accepted" ? "good" : "bad", verdict);
}

Html diff_html(const SourceDiff& diff) {
  Html lines;
  size_t count = 0;
  const auto add = [&](const char* kind, const std::string& text) {
    if (++count <= most_diff_lines)
      lines += html(R"(<span class="{}">{}</span>)", kind, shortened(text, 300));
  };
  for (const auto& [from, to, times] : diff.renames) add("place", fmt::format("renamed {} to {}", from, to));
  for (const Hunk& hunk : diff.hunks) {
    add("place",
        fmt::format("line {}{}{}", hunk.added.line, hunk.function.empty() ? "" : ", in ", hunk.function));
    for (const auto& statement : hunk.removed.statements) add("removed", "- " + statement);
    for (const auto& statement : hunk.added.statements) add("added", "+ " + statement);
  }
  if (count == 0) return html("<p>Only comments and layout changed.</p>");
  if (count > most_diff_lines)
    lines += html(R"(<span class="place">{} more; pond diff shows them all</span>)",
                  counted(count - most_diff_lines, "line"));
  return html("<pre>{}</pre>", lines);
}

std::string interval_in_percent(const lineage::TimeChange& change) {
  return change.low && change.high ? fmt::format("{:+.2f} to {:+.2f}%", *change.low * 100, *change.high * 100)
                                   : "";
}

Html change_html(const std::optional<lineage::TimeChange>& change) {
  if (!change) return {};
  const bool same = change->basis == lineage::TimeChange::Basis::same_code;
  const std::string interval = interval_in_percent(*change);
  return html(
      R"(<span class="{}"{}>{}</span>)", change_class(*change),
      interval.empty() ? Html() : html(R"( title="99% interval: {}")", interval),
      same ? "same code" : fmt::format("{}{:+.2f}%", change->within_noise ? "≈ " : "", change->value * 100));
}

// It scrolls sideways where the card is too narrow for it.
Html table_html(const Html& rows) { return html(R"(<div class="table"><table>{}</table></div>)", rows); }

Html results_html(const Card& card) {
  Html rows;
  const auto add = [&](const std::string& where, std::string_view verdict, auto time, auto memory,
                       const std::string& when) {
    rows += html(R"(<tr><td>{}<td>{}<td class="n">{}<td class="n">{}<td class="dim">{})", where,
                 verdict_html(verdict), format_time(time), format_memory(memory), when);
  };
  for (const auto& entry : card.submissions)
    if (entry.final)
      add(entry.ref.id.empty() ? entry.ref.judge : format_ref(entry.ref), entry.result.verdict,
          entry.result.time_ns, entry.result.memory_kb, entry.submitted);
  const auto runs = std::span(card.runs).first(std::min(card.runs.size(), most_runs));
  std::vector<lineage::StoredSetting> settings;
  for (const auto& run : runs) settings.push_back(run.setting);
  const auto differences = setting_differences(settings);
  for (size_t i = 0; i < runs.size(); ++i)
    add((differences[i].empty() ? "local" : differences[i]) + run_remark(runs[i].official, runs[i].cut_short),
        to_string(runs[i].verdict), runs[i].time_ns, runs[i].memory_kb, runs[i].created);
  if (card.runs.size() > most_runs)
    rows += html(R"(<tr><td colspan="5">and {})", counted(card.runs.size() - most_runs, "earlier run"));
  if (rows.markup.empty()) return html("<p>It has no runs.</p>");
  return table_html(html(R"(<tr><th>Run<th>Verdict<th class="n">Time<th class="n">Memory<th>When{})", rows));
}

// The slowest first, since they decide the rank.
Html cases_html(const Card& card) {
  if (card.cases.empty()) return {};
  auto cases = card.cases;
  std::ranges::stable_sort(cases, std::greater(), &lineage::CaseChange::time_ns);
  const size_t unfolded = std::min(cases.size(), most_unfolded_cases);
  ChangeScale scale;
  for (const auto& test : std::span(cases).first(unfolded))
    if (test.change) scale.fit(*test.change);
  const bool against_parent =
      std::ranges::any_of(cases, [](const auto& test) { return test.change.has_value(); });
  const auto table = [&](std::span<const lineage::CaseChange> part, bool drawn) {
    Html rows = html(R"(<tr><th>Case<th class="n">Time)");
    if (against_parent)
      rows += html(R"(<th class="n">{}<th class="n">Change<th>)", node_link(card.node.parents[0]));
    for (const auto& test : part) {
      rows += html(R"(<tr><td>{}<td class="n">{})", test.name, format_time(test.time_ns));
      if (against_parent)
        rows += html(R"(<td class="n">{}<td class="n">{}<td>{})", format_time(test.before_ns),
                     change_html(test.change), drawn && test.change ? scale.draw(*test.change) : Html());
    }
    return table_html(rows);
  };
  Html result = html("<h4>Cases</h4>{}", table(std::span(cases).first(unfolded), true));
  if (cases.size() > unfolded)
    result +=
        html("<details><summary>{}</summary>{}</details>", counted(cases.size() - unfolded, "faster case"),
             table(std::span(cases).subspan(unfolded), false));
  return result;
}

// Each is said of the card's own node.
Html comparisons_html(const Card& card) {
  struct Line {
    const lineage::Comparison* pair;
    lineage::TimeChange change;
  };
  std::vector<Line> lines;
  ChangeScale scale;
  for (const auto& pair : card.comparisons) {
    if (!pair.ratio || lines.size() == most_comparisons) continue;
    lines.push_back({&pair, lineage::change_in_pairs(
                                pair.b == card.node.id ? *pair.ratio : lineage::inverse(*pair.ratio))});
    scale.fit(lines.back().change);
  }
  if (lines.empty()) return {};
  Html rows =
      html(R"(<tr><th>Against<th class="n">Change<th class="n">99% interval<th><th class="n">Pairs<th>Of)");
  for (const auto& [pair, change] : lines)
    rows += html(
        R"(<tr><td>{}<td class="n">{}<td class="n">{}<td>{}<td class="n">{}<td class="dim" title="{}">{})",
        node_link(pair->b == card.node.id ? pair->a : pair->b), change_html(change),
        change.low ? interval_in_percent(change) : "too few pairs", scale.draw(change), pair->ratio->pairs,
        to_string(pair->setting), to_string(pair->objective));
  return html("<h4>Comparisons</h4>{}", table_html(rows));
}

// A narrow page has room for the message only.
Html description_html(const lineage::Node& node) {
  const std::string text = describe(node);
  const size_t message =
      node.message.empty() ? 0 : text.size() - shortened(node.message, longest_described_message).size();
  return html(R"(<span class="origin">{}</span>{})", text.substr(0, message), text.substr(message));
}

}  // namespace

Html node_link(lineage::NodeId node) { return html(R"(<a href="#n{0}">@{0}</a>)", node); }

Html card_html(const Card& card, bool shown_first) {
  const lineage::Node& node = card.node;
  Html origin = html("{}", node.author.empty() ? "By an unknown author" : "By " + node.author);
  for (const auto parent : node.parents)
    origin += html("{}{}", parent == node.parents[0] ? ", from " : " and ", node_link(parent));
  Html body = node.placeholder ? html("<p>Its source is not in the store.</p>") : Html();
  body += results_html(card);
  for (const auto& note : card.notes)
    body += html(R"(<blockquote class="{}">{}{}{}</blockquote>)", note.dead_end ? "dead-note" : "note",
                 note.dead_end ? "Dead end: " : "", note.text,
                 note.figure.empty() ? "" : " (" + note.figure + ")");
  body += inspection_html(card);
  body += comparisons_html(card);
  body += cases_html(card);
  if (card.diff)
    body += html("<h4>Source against {}</h4>{}", node_link(node.parents[0]), diff_html(*card.diff));
  return html(R"(<article id="n{0}" class="{1}"><h3>@{0} {2}</h3><p class="dim">{3}</p>{4}</article>)"
              "\n",
              node.id, shown_first ? "first" : "", describe(node), origin, body);
}

// A local time if there is one, and otherwise the judge's, marked as such.
Html row_html(const Card& card) {
  const lineage::Node& node = card.node;
  const bool online = !node.verdict && node.remote && node.remote->final;
  const std::string verdict = online ? node.remote->result.verdict : verdict_text(node);
  const auto time = online ? node.remote->result.time_ns : node.time_ns;
  Html result = html("{}{}", online ? node.remote->ref.judge + " " : "", time ? format_time(time) : "");
  if (verdict != "Accepted") result = verdict_html(verdict);
  const Html rival =
      card.rival ? html(R"(<i class="rival">{}</i> )", node.author.empty() ? "rival" : node.author) : Html();
  return html(R"(<a class="row" href="#n{0}"><b>@{0}</b><span class="what">{1}{2}</span><span>{3}</span>)"
              R"(<span class="change">{4}</span></a>)"
              "\n",
              node.id, rival, description_html(node), result,
              change_html(online ? node.remote_change : node.change));
}

}  // namespace pond::report
