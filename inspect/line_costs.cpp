#include "inspect/line_costs.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pond {

std::vector<LineCost> costs_by_line(const std::vector<Charge>& charges, const std::optional<Counts>& counts,
                                    const CodeMap& code) {
  std::map<std::pair<std::string, int>, LineCost> by_line;
  for (const Charge& charge : charges) {
    if (!charge.line) continue;
    LineCost& cost = by_line[{charge.line->file, charge.line->line}];
    cost.time_ns += charge.time_ns;
    if (!runs_outside_kernel(charge.phase)) cost.kernel_ns += charge.time_ns;
    cost.page_faults += charge.page_faults;
  }
  std::map<std::pair<std::string, int>, Events> events;
  if (counts)
    for (const Counts::Place& place : counts->places)
      if (place.line) events[{place.line->file, place.line->line}] += place.events;

  std::vector<LineCost> lines;
  lines.reserve(by_line.size());
  for (auto& [key, cost] : by_line) {
    cost.line = {key.first, key.second};
    cost.source = code.text_of(cost.line);
    if (counts) cost.events = events[key];
    lines.push_back(std::move(cost));
  }
  std::ranges::stable_sort(lines, std::greater(), &LineCost::time_ns);
  return lines;
}

}  // namespace pond
