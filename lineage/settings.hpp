// The settings that the store has seen, and the names of problems. Changes must run inside Store::write.
#pragma once

#include "lineage/store.hpp"
#include "model/setting.hpp"

namespace pond::lineage {

using SettingId = int64_t;

struct StoredSetting : Setting {
  SettingId id = 0;
  std::string problem;
};

std::optional<SettingId> find_setting(Store& store, std::string_view problem, const Setting& setting);
SettingId add_setting(Store& store, std::string_view problem, const Setting& setting);  // unless it is there
StoredSetting load_setting(Store& store, SettingId id);
// Those with official runs, the one used last first.
std::vector<StoredSetting> settings_of(Store& store, std::string_view problem);

std::string problem_of_node(Store& store, NodeId node);
std::vector<std::string> stored_problems(Store& store);

// The folders that the nodes of this problem name, as in NodeSource.
std::vector<std::string> folders_of(Store& store, std::string_view problem);
void move_folder(Store& store, std::string_view problem, std::string_view from, std::string_view to);

}  // namespace pond::lineage
