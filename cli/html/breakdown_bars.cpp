#include "cli/html/breakdown_bars.hpp"

#include <algorithm>
#include <map>

#include "inspect/advice.hpp"

namespace pond::report {
namespace {

int64_t reach_of(const Breakdown& breakdown) {
  return std::max({breakdown.time_ns, breakdown.floor_ns.value_or(0), int64_t{1}});
}

// The whole width stands for `reach_ns`.
Html stacked_bar(const Breakdown& breakdown, int64_t reach_ns) {
  const auto percent = [&](int64_t time_ns) { return 100.0 * time_ns / reach_ns; };
  Html marks;
  int64_t start_ns = 0;
  for (const Breakdown::Part& part : breakdown.parts) {
    marks +=
        html(R"(<rect class="{}" x="{:.2f}%" y="4" width="{:.2f}%" height="18"><title>{}: {}</title></rect>)",
             to_string(part.phase), percent(start_ns), percent(part.time_ns), part.title(),
             rough_time(part.time_ns));
    start_ns += part.time_ns;
  }
  if (breakdown.floor_ns)
    marks += html(R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y2="26"><title>floor: {1}</title></line>)",
                  percent(*breakdown.floor_ns), rough_time(*breakdown.floor_ns));
  return html(R"(<svg class="stack" height="26" role="img" aria-label="Where the time goes">{}</svg>)",
              marks);
}

Html swatch(std::string_view kind, const std::string& text) {
  return html(R"(<span class="swatch"><i class="{}"></i>{}</span> )", kind, text);
}

}  // namespace

Html breakdown_bars(const std::vector<Card>& cards) {
  int64_t reach_ns = 0;
  for (const Card& card : cards)
    if (card.inspection) reach_ns = std::max(reach_ns, reach_of(card.inspection->breakdown));
  if (reach_ns == 0) return {};
  Html rows;
  std::map<Phase, Html> swatches;
  for (const Card& card : cards) {
    if (!card.inspection) continue;
    const Breakdown& breakdown = card.inspection->breakdown;
    rows += html(
        R"(<span><a href="#n{0}">@{0}</a> <span class="dim">case {1}</span></span>{2}<span class="n">{3}</span>)",
        card.node.id, shortened(breakdown.test, 16), stacked_bar(breakdown, reach_ns),
        rough_time(breakdown.time_ns));
    for (const Breakdown::Part& part : breakdown.parts)
      swatches[part.phase] = swatch(to_string(part.phase), std::string(title_of(part.phase)));
  }
  Html legend;
  for (const auto& [phase, markup] : swatches) legend += markup;
  return html(R"(<h2>Where the time goes</h2><p>{}{}</p><div class="stacks">{}</div>)", legend,
              swatch("floor", "floor"), rows);
}

Html inspection_html(const Card& card) {
  if (!card.inspection) return {};
  const Breakdown& breakdown = card.inspection->breakdown;
  Html legend, advice;
  for (const Breakdown::Part& part : breakdown.parts)
    legend += swatch(to_string(part.phase), part.title() + " " + rough_time(part.time_ns));
  if (breakdown.floor_ns) legend += swatch("floor", "floor " + rough_time(*breakdown.floor_ns));
  for (const Advice& one : card.inspection->advice) advice += html("<li>{}</li>", one.text);
  return html(R"(<h4>Where the time goes <span class="dim">in the case {}</span></h4>{}<p>{}</p><ol>{}</ol>)",
              breakdown.test, stacked_bar(breakdown, reach_of(breakdown)), legend, advice);
}

}  // namespace pond::report
