#include "cli/print/breakdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cli/print/table.hpp"
#include "inspect/advice.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t listed_advice = 4, listed_lines = 5;

template <class Item>
std::span<const Item> first_few(const std::vector<Item>& items, size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

std::string percent_of(double part_ns, const Breakdown& breakdown) {
  return fmt::format("{:.1f}%", 100 * part_ns / std::max<int64_t>(breakdown.time_ns, 1));
}

std::string advice_text(const std::vector<Advice>& advice) {
  std::string text = styled("\nWhat to do next\n", Style::bold);
  for (int number = 0; const Advice& one : first_few(advice, listed_advice))
    text += fmt::format("{}. {}\n", ++number, printable(one.text));
  return advice.empty() ? text + "pond sees nothing that would save 1% of the time.\n" : text;
}

std::string breakdown_text(const Breakdown& breakdown, bool used_perf_events) {
  constexpr double bar_width = 40;
  Table table({"where the time goes", ">time", ">share", ""});
  const auto add = [&](const Cell& title, int64_t time_ns, bool estimated, const std::string& remark) {
    table.add({title,
               (estimated ? "~" : "") + rough_time(time_ns),
               percent_of(time_ns, breakdown),
               {remark, Style::dim}});
  };
  for (const Breakdown::Part& part : breakdown.parts) {
    std::string bar(std::lround(bar_width * part.time_ns / std::max<int64_t>(breakdown.time_ns, 1)), '#');
    if (part.phase == Phase::page_faults) bar += fmt::format(" ({})", breakdown.page_faults);
    add(part.title(), part.time_ns, part.estimated, bar);
  }
  add({"judged time", Style::bold}, breakdown.time_ns, false,
      percent_of(breakdown.kernel_ns, breakdown) + " in the kernel");
  if (const auto floor_ns = breakdown.floor_ns)
    add({"floor", Style::bold}, *floor_ns, false,
        fmt::format("so at most {} is left to win",
                    rough_time(std::max<int64_t>(breakdown.time_ns - *floor_ns, 0))));
  return "\n" + table.render() +
         styled(fmt::format("~ Estimated from a timer's samples{}.\n",
                            used_perf_events ? ", with the kernel's share from perf_event_open" : ""),
                Style::dim);
}

std::string lines_text(const Inspection& report) {
  Table table({"line", ">time", ">in kernel", ">faults", ">L2 misses", ">branch misses", "source"});
  const auto count = [](double value) { return value < 1 ? "" : rough_count(value); };
  for (const LineCost& cost : first_few(report.lines, listed_lines)) {
    const Events events = cost.events.value_or(Events());
    table.add({short_place(cost.line),
               rough_time(cost.time_ns),
               cost.kernel_ns > 0 ? rough_time(cost.kernel_ns) : "",
               count(cost.page_faults),
               count(events.last_misses),
               count(events.branch_misses),
               {shortened(cost.source, 48), Style::dim}});
  }
  return report.lines.empty() ? "" : "\n" + table.render();
}

// Past `most`, the libraries' functions become one part, so that the parts still add up.
Json breakdown_json(const Breakdown& breakdown, bool used_perf_events, size_t most) {
  std::vector<Breakdown::Part> parts;
  for (size_t functions = 0; Breakdown::Part part : breakdown.parts) {
    if (!part.function.empty() && ++functions > most) part.function.clear();
    const auto same =
        std::ranges::find_if(parts, [&](const auto& kept) { return kept.title() == part.title(); });
    if (same == parts.end())
      parts.push_back(part);
    else
      same->time_ns += part.time_ns;
  }
  const auto part_json = [](const Breakdown::Part& part) {
    Json json = Json::object(
        {{"name", to_string(part.phase)}, {"time_ns", part.time_ns}, {"estimated", part.estimated}});
    return part.function.empty() ? json : json.set("function", part.function);
  };
  return Json::object({{"time_ns", breakdown.time_ns},
                       {"user_ns", breakdown.user_ns},
                       {"kernel_ns", breakdown.kernel_ns},
                       {"page_faults", breakdown.page_faults},
                       {"floor_ns", breakdown.floor_ns},
                       {"used_perf_events", used_perf_events},
                       {"parts", Json::array(parts, part_json)}});
}

Json advice_json(const Advice& advice) {
  const SourceLine line{advice.file, static_cast<int>(advice.line)};
  return with_line(Json::object({{"kind", advice.kind},
                                 {"message", advice.text},
                                 {"cost_ns", advice.cost_ns},
                                 {"saving_ns", advice.saving_ns}}),
                   advice.file.empty() ? std::nullopt : std::optional(line));
}

Json line_cost_json(const LineCost& cost) {
  const auto counted_json = [&](double Events::* event) {
    return cost.events ? Json(std::llround((*cost.events).*event)) : Json();
  };
  return with_line(Json::object({{"time_ns", std::llround(cost.time_ns)},
                                 {"kernel_ns", std::llround(cost.kernel_ns)},
                                 {"page_faults", std::llround(cost.page_faults)},
                                 {"l1_misses", counted_json(&Events::first_misses)},
                                 {"l2_misses", counted_json(&Events::last_misses)},
                                 {"branch_misses", counted_json(&Events::branch_misses)}}),
                   cost.line);
}

}  // namespace

std::string first_screen(const Inspection& report) {
  if (!report.breakdown) return "";
  return advice_text(report.advice) + breakdown_text(*report.breakdown, report.used_perf_events) +
         lines_text(report);
}

Json with_first_screen(Json object, const Inspection& report, size_t most) {
  return object
      .set("breakdown",
           report.breakdown ? breakdown_json(*report.breakdown, report.used_perf_events, most) : Json())
      .set("advice", Json::array(first_few(report.advice, most), advice_json))
      .set("lines", Json::array(first_few(report.lines, most), line_cost_json));
}

Json with_line(Json object, const std::optional<SourceLine>& line) {
  return object.set("file", line ? Json(line->file) : Json()).set("line", line ? Json(line->line) : Json());
}

std::string short_place(const std::optional<SourceLine>& line) {
  return line ? fmt::format("{}:{}", fs::path(line->file).filename().string(), line->line) : "";
}

}  // namespace pond
