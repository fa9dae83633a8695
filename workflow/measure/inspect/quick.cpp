#include "workflow/measure/inspect/quick.hpp"

#include "workflow/measure/inspect/inspector.hpp"

namespace pond {

std::optional<lineage::StoredInspection> inspect_quickly(const Workspace& workspace, const Source& source) {
  constexpr SamplingPlan plan{2000, 3, 15, 1'000'000'000};
  problem_of(source);
  const InspectRequest request{.counting = Counting::never};
  Inspector inspector(workspace, request, {source});
  inspector.run(plan, 0);
  const auto node = inspector.found[0].node;
  if (!node) return std::nullopt;
  auto store = read_store(workspace);
  return last_inspection(store, *node);
}

}  // namespace pond
