#include "lineage/inspections.hpp"

namespace pond::lineage {

void add_inspection(Store& store, const StoredInspection& inspection) {
  const Breakdown& breakdown = inspection.breakdown;
  const int64_t id =
      store.insert(R"sql(
    INSERT INTO inspection (node, setting, test, time_ns, user_ns, kernel_ns, page_faults, floor_ns)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?))sql",
                   {inspection.node, inspection.setting, breakdown.test, breakdown.time_ns, breakdown.user_ns,
                    breakdown.kernel_ns, breakdown.page_faults, breakdown.floor_ns});
  for (int position = 0; const Breakdown::Part& part : breakdown.parts)
    store.run("INSERT INTO inspection_part VALUES (?, ?, ?, ?, ?, ?)",
              {id, position++, to_string(part.phase), part.function, part.time_ns, part.estimated});
  for (int position = 0; const Advice& advice : inspection.advice)
    store.run("INSERT INTO advice VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              {id, position++, advice.kind, advice.text, advice.cost_ns, advice.saving_ns, advice.file,
               advice.line});
}

std::optional<StoredInspection> last_inspection(Store& store, NodeId node) {
  const auto id = store.integer("SELECT max(id) FROM inspection WHERE node = ?", {node});
  auto found = store.first(
      "SELECT setting, test, time_ns, user_ns, kernel_ns, page_faults, floor_ns FROM inspection WHERE id = ?",
      {id}, [&](Row& row) {
        return StoredInspection{
            node,
            row.integer(),
            {row.text(), row.integer(), row.integer(), row.integer(), row.integer(), row.maybe_integer()},
            {}};
      });
  if (!found) return std::nullopt;
  found->breakdown.parts = store.all(
      "SELECT phase, function, time_ns, estimated FROM inspection_part WHERE inspection = ? ORDER BY "
      "position",
      {id}, [](Row& row) {
        return Breakdown::Part{parse_phase(row.text()).value_or(Phase::own_code), row.text(), row.integer(),
                               row.flag()};
      });
  found->advice = store.all(
      "SELECT kind, text, cost_ns, saving_ns, file, line FROM advice WHERE inspection = ? ORDER BY position",
      {id}, [](Row& row) {
        return Advice{row.text(), row.text(), row.integer(), row.integer(), row.text(), row.integer()};
      });
  return found;
}

void add_floor(Store& store, const StoredFloor& floor) {
  store.run("INSERT INTO floor (setting, test, time_ns, of_slowest_case) VALUES (?, ?, ?, ?)",
            {floor.setting, floor.test, floor.time_ns, floor.of_slowest_case});
}

std::optional<StoredFloor> last_floor(Store& store, std::string_view problem,
                                      std::optional<SettingId> setting) {
  return store.first(R"sql(
    SELECT setting, test, time_ns, of_slowest_case FROM floor JOIN setting ON setting.id = setting
    WHERE problem = ? AND setting = ifnull(?, setting) ORDER BY of_slowest_case DESC, floor.id DESC LIMIT 1)sql",
                     {problem, setting}, [](Row& row) {
                       return StoredFloor{row.integer(), row.text(), row.integer(), row.flag()};
                     });
}

}  // namespace pond::lineage
