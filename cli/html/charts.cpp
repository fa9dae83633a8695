#include "cli/html/charts.hpp"

#include <algorithm>
#include <cmath>

#include "cli/print/lanes.hpp"
#include "judge_sim/stats/statistics.hpp"
#include "model/notation.hpp"

namespace pond::report {
namespace {

// A plot's frame: places in a row across it, and values up a logarithmic axis, on which equal gains are equal
// steps.
class Plot {
 public:
  Plot(int width, size_t places, const std::vector<double>& values)
      : width_(width), places_(std::max<size_t>(places, 1)) {
    const auto [least, most] = std::ranges::minmax(values);
    const double margin = std::max(std::pow(most / least, 0.08), 1.005);
    low_ = least / margin;
    high_ = most * margin;
  }

  double x(double place) const { return left + (place + 0.5) * (width_ - left - 8) / places_; }
  double y(double value) const {
    return 10 + (bottom - 10) * std::log(high_ / value) / std::log(high_ / low_);
  }

  Html rule(const char* kind, double value) const {
    return html(R"(<path class="{}" d="M{} {:.1f}H{}"/>)", kind, left, y(value), width_ - 8);
  }

  Html label(double place, std::string_view text, const char* anchor = "middle") const {
    return html(R"(<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>)", x(place), bottom + 18, anchor, text);
  }

  Html render(std::string_view title, const Html& marks, const auto& tick_text) const {
    Html grid;
    for (const double tick : ticks())
      grid += html(R"({}<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", rule("grid", tick), left - 6,
                   y(tick) + 4, tick_text(tick));
    return html(R"(<svg class="plot" viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}</svg>)", width_,
                bottom + 26, title, grid, marks);
  }

 private:
  static constexpr int left = 64, bottom = 200;

  // Evenly spread, and rounded to as few digits as tell them apart.
  std::vector<double> ticks() const {
    const double step = std::pow(high_ / low_, 0.2);
    std::vector<double> ticks;
    for (int i = 0; i < 5; ++i) {
      const double value = low_ * std::pow(step, i + 0.5);
      const double unit = std::pow(10, std::floor(std::log10(value * std::min(step - 1, 1.0) / 2)));
      ticks.push_back(std::round(value / unit) * unit);
    }
    return ticks;
  }

  int width_;
  double places_;
  double low_ = 1, high_ = 1;
};

double plotted_time(const TimedNode& timed) { return std::max<int64_t>(timed.time_ns, 1); }

Html knob_chart(const std::string& knob,
                const std::map<std::string, std::vector<const SweepVariant*>>& groups) {
  std::vector<std::string> values;
  std::vector<double> ratios{1};
  for (const auto& [value, variants] : groups) {
    values.push_back(value);
    for (const auto* variant : variants) ratios.push_back(*variant->ratio);
  }
  std::ranges::stable_sort(values, {},
                           [](const auto& value) { return parse_number<double>(value).value_or(0); });
  const Plot plot(300, values.size(), ratios);
  Html marks = plot.rule("baseline", 1);
  for (size_t i = 0; i < values.size(); ++i) {
    ratios.clear();
    for (const auto* variant : groups.at(values[i])) {
      const double spread = std::fmod(0.5 + 0.618 * ratios.size(), 1) - 0.5;
      marks +=
          html(R"(<circle class="dot" cx="{:.1f}" cy="{:.1f}" r="2.5"><title>{}: {:.3f}</title></circle>)",
               plot.x(i + spread / 2), plot.y(*variant->ratio), to_string(variant->knobs), *variant->ratio);
      ratios.push_back(*variant->ratio);
    }
    marks += html(R"(<path class="best" d="M{:.1f} {:.1f}H{:.1f}"/>)", plot.x(i - 0.35),
                  plot.y(median(ratios)), plot.x(i + 0.35));
    if (i % (values.size() / 9 + 1) == 0) marks += plot.label(i, shortened(values[i], 10));
  }
  return html("<figure><figcaption>{}</figcaption>{}</figure>", knob,
              plot.render(knob, marks, [](double ratio) { return fmt::format("{:.4g}×", ratio); }));
}

}  // namespace

Html progress_chart(const std::vector<TimedNode>& times, const std::optional<TimedNode>& rival) {
  std::vector<double> values;
  std::ranges::transform(times, std::back_inserter(values), plotted_time);
  if (rival) values.push_back(plotted_time(*rival));
  const Plot plot(400, times.size(), values);

  Html marks, steps;
  for (size_t i = 0; i < times.size(); ++i) {
    marks += html(
        R"(<a href="#n{}"><circle class="dot" cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}: {}</title></circle></a>)",
        times[i].node, plot.x(i), plot.y(values[i]), times.size() > 100 ? 2 : 4, times[i].label,
        format_time(times[i].time_ns));
    if (!times[i].is_record) continue;
    steps += steps.markup.empty() ? html("M{:.1f} {:.1f}", plot.x(i), plot.y(values[i]))
                                  : html("H{:.1f}V{:.1f}", plot.x(i), plot.y(values[i]));
  }
  if (!times.empty()) {
    marks += html(R"(<path class="best" d="{}H{:.1f}"/>)", steps, plot.x(times.size() - 0.5));
    marks += plot.label(0, times.front().label);
  }
  if (times.size() > 1) marks += plot.label(times.size() - 0.5, times.back().label, "end");
  if (rival) marks += plot.rule("rival-line", values.back());
  return plot.render("Times in order", marks, [](double time) { return format_time(std::llround(time)); });
}

Html sweep_charts(const std::vector<SweepVariant>& variants) {
  std::map<std::string, std::map<std::string, std::vector<const SweepVariant*>>> knobs;
  for (const auto& variant : variants)
    if (variant.ratio > 0)
      for (const auto& [knob, value] : variant.knobs) knobs[knob][value].push_back(&variant);
  Html charts;
  for (const auto& [knob, groups] : knobs)
    if (groups.size() > 1) charts += knob_chart(knob, groups);
  return charts;
}

const char* change_class(const lineage::TimeChange& change) {
  if (change.within_noise) return "dim";
  return change.value < 0 ? "good" : "bad";
}

void ChangeScale::fit(const lineage::TimeChange& change) {
  for (const double end : {change.low.value_or(change.value), change.high.value_or(change.value)})
    if (end > -1) reach_ = std::max(reach_, std::abs(std::log1p(end)));
}

Html ChangeScale::draw(const lineage::TimeChange& change) const {
  constexpr int width = 96, zero = width / 2, margin = 4;
  const auto x = [&](double value) {
    return zero + (zero - margin) * std::max(std::log1p(value) / reach_, -1.0);
  };
  const Html bar = change.low && change.high ? html(R"(<path class="interval" d="M{:.1f} 8H{:.1f}"/>)",
                                                    x(*change.low), x(*change.high))
                                             : Html();
  return html(R"(<svg class="mark {}" width="{}" height="16" aria-hidden="true"><path d="M{} 0V16"/>{})"
              R"(<circle cx="{:.1f}" cy="8" r="3"/></svg>)",
              change_class(change), width, zero, bar, x(change.value));
}

Html lineage_chart(const std::vector<Card>& cards) {
  std::vector<lineage::Node> nodes;
  std::ranges::transform(cards, std::back_inserter(nodes), &Card::node);
  constexpr size_t row_height = 28, lane_width = 14;  // the style sheet's rows are as high
  const auto x = [](size_t lane) { return lane * lane_width + 12; };
  const auto y = [](size_t row) { return row * row_height + row_height / 2; };
  std::map<lineage::NodeId, size_t> row_of;
  for (const auto& node : nodes) row_of.emplace(node.id, row_of.size());

  Html edges, marks;
  size_t lanes = 1;
  const auto rows = lay_out_lanes(nodes);
  for (size_t i = 0; i < rows.size(); ++i) {
    const lineage::Node& node = nodes[i];
    lanes = std::max(lanes, rows[i].above.size());
    for (const auto& [parent, lane] : rows[i].edges)
      edges += html("M{0} {1}Q{2} {1} {2} {3}V{4}", x(rows[i].lane), y(i), x(lane), y(i) + row_height / 2,
                    y(row_of.at(parent)));
    const char* owner = cards[i].rival ? "rival" : "own";
    if (node.dead_end) {
      marks += html(R"(<path class="dead" d="M{} {}m-4-4l8 8m0-8l-8 8"/>)", x(rows[i].lane), y(i));
    } else {
      marks += html(R"(<circle class="{}" cx="{}" cy="{}" r="4.5"/>)", node.placeholder ? "absent" : owner,
                    x(rows[i].lane), y(i));
    }
  }
  return html(R"(<svg width="{}" height="{}" aria-hidden="true"><path class="edge" d="{}"/>{}</svg>)",
              x(lanes), rows.size() * row_height, edges, marks);
}

}  // namespace pond::report
