#include "workflow/measure/inspect/problem_floor.hpp"

#include <algorithm>

#include "history/current.hpp"
#include "inspect/floor.hpp"
#include "judge_sim/run/machine.hpp"
#include "lineage/runs.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

std::optional<lineage::StoredFloor> measure_slowest_floor(const Workspace& workspace, lineage::Store& store,
                                                          const CurrentBest& best) {
  const auto problem = stored_problem(workspace, store, best.setting.problem);
  const auto times = case_times(store, best.node, best.setting.id);
  if (!problem || times.empty()) return std::nullopt;
  const Case& test = problem->find_case(std::ranges::max(times, {}, &lineage::CaseTime::time_ns).name);
  Source source;
  source.profile = workspace.choose_profile(best.setting.profile, problem);
  const Builder builder = builder_for(workspace, source);
  log::progress("measuring the floor");
  const auto floor = measure_floor(builder, workspace.installed("harness"), *problem, test,
                                   *make_fixture(builder, *problem, test, problem->seed));
  log::progress("");
  if (!floor) return std::nullopt;
  return lineage::StoredFloor{best.setting.id, test.name, floor->time_ns, true};
}

}  // namespace

std::optional<lineage::StoredFloor> floor_of_problem(const Workspace& workspace, lineage::Store& store,
                                                     const std::string& name) {
  const auto best = plain_best(workspace, store, name);
  auto floor = best ? last_floor(store, name, best->setting.id) : std::nullopt;
  try {
    if (!floor && best && best->setting.machine == machine_name()) {
      floor = measure_slowest_floor(workspace, store, *best);
      if (auto writable = write_store(workspace); floor) writable.write([&] { add_floor(writable, *floor); });
    }
  } catch (const Error& error) {  // such as a compiler that is gone, or a store that is read-only
    log::debug("{}", error.what());
  }
  return floor ? floor : last_floor(store, name);
}

}  // namespace pond
