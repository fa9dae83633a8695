// How one node's time differs from another's, and how far that can be believed.
#pragma once

#include "lineage/runs.hpp"
#include "model/ratio.hpp"

namespace pond::lineage {

struct TimeChange {
  // The best evidence that the store has.
  enum class Basis {
    same_code,   // the change is 0, whatever the clock said
    comparison,  // paired comparisons: see paired_ratio
    times,       // the times of separate runs
  };

  double value = 0;  // the later node's time over the earlier one's, less one
  Basis basis = Basis::times;
  bool within_noise =
      false;  // the code is the same, the interval holds 0, or separate runs are too close to tell
  std::optional<double> low{};  // of a comparison
  std::optional<double> high{};
};

std::string_view to_string(TimeChange::Basis basis);  // as it is spelled here

TimeChange change_in_pairs(const Ratio& ratio);

// "same code", "-1.25%", "-1.25% (paired)", "-0.31% (in noise)" or "-12.40% (unpaired)".
std::string format_change(const TimeChange& change);

// Unset unless the node is accepted in the setting, and `before` is too or was compared with it there.
std::optional<TimeChange> local_change(Store& store, NodeId node, NodeId before, SettingId setting);
// Unset unless the judge has accepted both.
std::optional<TimeChange> online_change(Store& store, NodeId node, NodeId before, std::string_view judge);

struct CaseChange {
  std::string name;
  int64_t time_ns = 0;
  std::optional<int64_t> before_ns{};
  std::optional<TimeChange> change{};
};

// Each timed case, in the problem's order; none unless the node is accepted in the setting.
std::vector<CaseChange> case_changes(Store& store, NodeId node, std::optional<NodeId> before,
                                     SettingId setting);

}  // namespace pond::lineage
