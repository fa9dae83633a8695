#include "history/inspections.hpp"

namespace pond {

lineage::StoredInspection record_inspection(const Workspace& workspace, const Source& source,
                                            const Breakdown& breakdown, const std::vector<Advice>& advice,
                                            bool of_slowest_case) {
  lineage::StoredInspection stored{.breakdown = breakdown, .advice = advice};
  auto store = write_store(workspace);
  store.write([&] {
    stored.node = node_of(workspace, store, source);
    stored.setting = add_setting(store, problem_of_node(store, stored.node), source.setting);
    add_inspection(store, stored);
    if (breakdown.floor_ns)
      lineage::add_floor(store, {stored.setting, breakdown.test, *breakdown.floor_ns, of_slowest_case});
  });
  return stored;
}

}  // namespace pond
