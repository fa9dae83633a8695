// One node in the report: its row in the list, and the card that the row opens.
#pragma once

#include "cli/html/html.hpp"
#include "workflow/history/report.hpp"

namespace pond::report {

Html node_link(lineage::NodeId node);
Html row_html(const Card& card);
Html card_html(const Card& card, bool shown_first);

}  // namespace pond::report
