#include "cli/html/page.hpp"

#include <algorithm>

#include "cli/html/breakdown_bars.hpp"
#include "cli/html/card.hpp"
#include "cli/html/charts.hpp"
#include "model/notation.hpp"

namespace pond::report {
namespace {

Html progress_figure(const Progress& progress) {
  const auto key = [](const char* title, const char* kind, const std::optional<TimedNode>& timed) {
    if (!timed) return Html();
    return html(R"(<span class="key {}">{} <b>{}</b> <a href="#n{}">{}</a></span>)", kind, title,
                format_time(timed->time_ns), timed->node, timed->label);
  };
  const Html caption =
      progress.setting ? html(R"(Local runs <span class="dim">on {}</span>)", to_string(*progress.setting))
                       : html("Your submissions to {}", progress.judge);
  return html("<figure><figcaption>{}</figcaption>{}<p>{}{}</p>{}</figure>", caption,
              progress_chart(progress.times, progress.best_rival), key("Best", "own", progress.best),
              key("Rival", "rival", progress.best_rival),
              progress.notice.empty() ? Html() : html(R"(<p class="dim">{}</p>)", progress.notice));
}

Html progress_html(const Section& section) {
  Html figures;
  for (const auto* group : {&section.online, &section.local})
    for (const Progress& progress : *group) figures += progress_figure(progress);
  return figures.markup.empty() ? html("<p>Nothing has been accepted yet.</p>")
                                : html(R"(<div class="progress">{}</div>)", figures);
}

// The best, if it is listed, or else the newest.
lineage::NodeId first_shown(const Section& section) {
  for (const auto* group : {&section.local, &section.online})
    for (const Progress& progress : *group)
      for (const Card& card : section.cards)
        if (progress.best && card.node.id == progress.best->node) return card.node.id;
  return section.cards.front().node.id;
}

Html lineage_html(const Section& section) {
  const lineage::NodeId first = first_shown(section);
  Html rows, cards;
  for (const Card& card : section.cards) {
    rows += row_html(card);
    cards += card_html(card, card.node.id == first);
  }
  return html(
      R"(<h2>Lineage</h2><p class="dim">{}{}, newest first: <span class="own">●</span> yours, )"
      R"(<span class="rival">●</span> a rival's, ○ cited but not stored, <span class="bad">✕</span> a dead end, )"
      R"(≈ a change within the noise. Choose one for its runs, cases, notes and diff.</p>)"
      R"(<div class="lineage"><nav>{}<div>{}</div></nav><div class="cards">{}</div></div>)",
      section.has_more ? "The last " : "", counted(section.cards.size(), "node"),
      lineage_chart(section.cards), rows, cards);
}

Html sweep_html(const SweptKnobs& result) {
  const auto& [sweep, variants] = result;
  const auto timed =
      std::ranges::count_if(variants, [](const auto& variant) { return variant.ratio.has_value(); });
  return html(
      R"(<h2>Sweep of {}</h2><p class="dim">{}: {}, {} of them timed. {} )"
      R"(A dot is a variant's time over the baseline's, and a bar their median.</p><div class="knobs">{}</div>)",
      node_link(sweep.baseline), sweep.created, counted(variants.size(), "variant"), timed,
      sweep.winner ? html("The winner is {}.", node_link(*sweep.winner)) : html("There is no winner."),
      sweep_charts(variants));
}

}  // namespace

std::string page(const std::vector<Section>& sections, std::string_view style_sheet) {
  Html body;
  std::vector<std::string> ids;
  for (const auto& section : sections) {
    ids.push_back(section.problem);
    body += html("<section><h1>{}</h1>{}", section.problem, progress_html(section));
    body += breakdown_bars(section.cards);
    if (!section.cards.empty()) body += lineage_html(section);
    for (const auto& sweep : section.sweeps) body += sweep_html(sweep);
    body += html("</section>\n");
  }
  return html(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · pond</title>
<style>
{}</style>
{}</html>
)",
              join(ids, ", "), Html{std::string(style_sheet)}, body)
      .markup;
}

}  // namespace pond::report
