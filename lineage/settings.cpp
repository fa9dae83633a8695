#include "lineage/settings.hpp"

#include <fmt/format.h>

namespace pond::lineage {
namespace {

constexpr std::string_view setting_columns =
    "tests, machine, profile, compiler, language, flags, objective, run_model, cpu, derived_limit_ns";

StoredSetting read_setting(Row& row) {
  return {{row.text(), row.text(), row.text(), row.text(), row.text(), row.text(),
           parse_objective(row.text()).value_or(Objective::max), row.text(), row.text(), row.integer()},
          row.integer(),
          row.text()};
}

// Runs `sql`, whose two gaps take the columns of a problem's setting and their values. Returns its first
// figure.
std::optional<SettingId> query_with_setting(Store& store, std::string_view sql, std::string_view problem,
                                            const Setting& setting) {
  return store.integer(fmt::format(fmt::runtime(sql), fmt::format("(problem, {})", setting_columns),
                                   "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
                       {problem, setting.tests, setting.machine, setting.profile, setting.compiler,
                        setting.language, setting.flags, to_string(setting.objective), setting.run_model,
                        setting.cpu, setting.derived_limit_ns});
}

}  // namespace

std::optional<SettingId> find_setting(Store& store, std::string_view problem, const Setting& setting) {
  return query_with_setting(store, "SELECT id FROM setting WHERE {} = {}", problem, setting);
}

SettingId add_setting(Store& store, std::string_view problem, const Setting& setting) {
  query_with_setting(store, "INSERT OR IGNORE INTO setting {} VALUES {}", problem, setting);
  return find_setting(store, problem, setting).value();
}

StoredSetting load_setting(Store& store, SettingId id) {
  return store
      .first(fmt::format("SELECT {}, id, problem FROM setting WHERE id = ?", setting_columns), {id},
             read_setting)
      .value();
}

std::vector<StoredSetting> settings_of(Store& store, std::string_view problem) {
  return store.all(fmt::format("SELECT {}, id, problem FROM setting WHERE problem = ? AND last_run NOT NULL "
                               "ORDER BY last_run DESC",
                               setting_columns),
                   {problem}, read_setting);
}

std::string problem_of_node(Store& store, NodeId node) {
  return store.texts("SELECT problem FROM node WHERE id = ?", {node}).at(0);
}

// These two hop along an index, where DISTINCT would read all of it.
std::vector<std::string> stored_problems(Store& store) {
  return store.texts(R"sql(
    WITH RECURSIVE problems(name) AS (
      SELECT min(problem) FROM node UNION ALL
      SELECT (SELECT min(problem) FROM node WHERE problem > name) FROM problems WHERE name NOT NULL)
    SELECT name FROM problems WHERE name NOT NULL)sql");
}

std::vector<std::string> folders_of(Store& store, std::string_view problem) {
  return store.texts(R"sql(
    WITH RECURSIVE folders(path) AS (
      SELECT min(folder) FROM node WHERE problem = ?1 AND file NOT NULL UNION ALL
      SELECT (SELECT min(folder) FROM node WHERE problem = ?1 AND file NOT NULL AND folder > path)
      FROM folders WHERE path NOT NULL)
    SELECT path FROM folders WHERE path NOT NULL)sql",
                     {problem});
}

void move_folder(Store& store, std::string_view problem, std::string_view from, std::string_view to) {
  store.run("UPDATE node SET folder = ? WHERE problem = ? AND folder = ? AND file NOT NULL",
            {to, problem, from});
}

}  // namespace pond::lineage
