// The report's drawings, as inline SVG. The style sheet gives them their colours.
#pragma once

#include "cli/html/html.hpp"
#include "workflow/history/report.hpp"

namespace pond::report {

// Each time in order, the best so far, and the rival's line. There must be a time or a rival.
Html progress_chart(const std::vector<TimedNode>& times, const std::optional<TimedNode>& rival);

// One plot for each knob that has several values: each variant's time over the baseline's.
Html sweep_charts(const std::vector<SweepVariant>& variants);

// The lineage, with each node level with its row in a list beside it.
Html lineage_chart(const std::vector<Card>& cards);

// "good", "bad", or "dim" for a change within the noise.
const char* change_class(const lineage::TimeChange& change);

// Draws changes of time as marks left and right of zero, all to one scale.
class ChangeScale {
 public:
  void fit(const lineage::TimeChange& change);
  // A dot, on a bar if it has an interval.
  Html draw(const lineage::TimeChange& change) const;

 private:
  double reach_ = 0.01;  // the logarithm of the ratio at either end
};

}  // namespace pond::report
