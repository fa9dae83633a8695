// Where the time of each inspected node goes: stacked bars, with the floor as a line.
#pragma once

#include <vector>

#include "cli/html/html.hpp"
#include "workflow/history/report.hpp"

namespace pond::report {

// A bar for each inspected node, all to one scale. Empty if there is none.
Html breakdown_bars(const std::vector<Card>& cards);

// One node's bar, with its parts and its advice. Empty if it was never inspected.
Html inspection_html(const Card& card);

}  // namespace pond::report
