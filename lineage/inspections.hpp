// What `pond inspect` found, and the floors of cases. Changes must run inside Store::write.
#pragma once

#include "lineage/settings.hpp"
#include "model/breakdown.hpp"

namespace pond::lineage {

struct StoredInspection {
  NodeId node = 0;
  SettingId setting = 0;
  Breakdown breakdown;
  std::vector<Advice> advice;  // the largest saving first
};

void add_inspection(Store& store, const StoredInspection& inspection);

// In any setting; unset if the node has never been inspected.
std::optional<StoredInspection> last_inspection(Store& store, NodeId node);

struct StoredFloor {
  SettingId setting = 0;
  std::string test;  // the case's name
  int64_t time_ns = 0;
  bool of_slowest_case = false;  // of the whole problem, as the judge has it
};

void add_floor(Store& store, const StoredFloor& floor);

// The last floor of the problem's slowest case or, failing that, of any case. `setting` narrows the search.
std::optional<StoredFloor> last_floor(Store& store, std::string_view problem,
                                      std::optional<SettingId> setting = std::nullopt);

}  // namespace pond::lineage
