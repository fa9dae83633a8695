#include "lineage/queries.hpp"

#include <algorithm>
#include <set>

#include "lineage/graph.hpp"
#include "lineage/refutations.hpp"
#include "lineage/submissions.hpp"

namespace pond::lineage {
namespace {

// The gain since the oldest ancestor against which `change_since` finds a change. `line` starts with the
// node.
std::optional<Chain::Gain> gain_along(const std::vector<NodeId>& line, const auto& change_since) {
  if (!change_since(line[0])) return std::nullopt;  // the node itself has no time
  for (size_t i = line.size() - 1; i > 0; --i)
    if (const auto change = change_since(line[i])) return Chain::Gain{line[i], *change};
  return std::nullopt;
}

Node read_node(Store& store, Row& row) {
  return {.id = row.integer(),
          .problem = row.text(),
          .variant = row.text(),
          .knobs = decode_knobs(store, row.text()),
          .kernel = row.text(),
          .author = row.text(),
          .message = row.text(),
          .created = row.text(),
          .placeholder = row.flag(),
          .dead_end = row.flag(),
          .verdict = parse_verdict(row.text()),
          .official = row.flag(),
          .cut_short = row.flag(),
          .setting = {{}, row.integer()},
          .time_ns = row.maybe_integer(),
          .memory_kb = row.maybe_integer()};
}

// Of its best entry on the judge or, if that is empty, on any.
void add_online_figures(Store& store, Node& node, std::string_view judge) {
  auto entries = submissions_of(store, node.id);
  std::erase_if(entries, [&](const Submission& entry) { return !judge.empty() && entry.ref.judge != judge; });
  if (entries.empty()) return;
  node.remote = *std::ranges::min_element(entries, {}, &Submission::outdated);
  if (!node.parents.empty())
    node.remote_change = online_change(store, node.id, node.parents[0], node.remote->ref.judge);
}

}  // namespace

Node load_node(Store& store, NodeId id, std::optional<SettingId> setting) {
  constexpr const char* query = R"sql(
    SELECT node.id, node.problem, variant, knobs, kernel,
      coalesce((SELECT author FROM submission WHERE node = ?1 AND author != '' ORDER BY length(sid), sid), author),
      node.message, node.created, file IS NULL, EXISTS (SELECT 1 FROM note WHERE node = ?1 AND dead_end),
      verdict, official, cut_short, run.setting,
      coalesce(timing.time_ns, run.objective_ns), run.memory_kb
    FROM node
    LEFT JOIN run ON run.id = iif(?2 IS NULL, node.run,
      (SELECT id FROM run WHERE node = ?1 AND setting = ?2 ORDER BY official OR cut_short DESC, id DESC))
    LEFT JOIN timing ON timing.node = ?1 AND timing.setting = run.setting
    WHERE node.id = ?1)sql";
  Node node = store.first(query, {id, setting}, [&](Row& row) { return read_node(store, row); }).value();
  if (node.verdict) node.setting = load_setting(store, node.setting.id);
  node.refuting_case = refuting_case(store, id, node.setting.profile).value_or("");
  node.parents = parents_of(store, id);
  node.tags = store.texts("SELECT name FROM tag WHERE node = ? ORDER BY name", {id});
  if (!node.parents.empty()) node.change = local_change(store, id, node.parents[0], node.setting.id);
  add_online_figures(store, node, "");
  return node;
}

std::vector<NodeId> log_page(Store& store, const LogFilter& filter, size_t limit) {
  // Each part is in the query only when it is asked for, so that SQLite can pick an index for it.
  std::string query = R"sql(
    WITH RECURSIVE
      up(id) AS (SELECT ?5 UNION SELECT parent FROM up JOIN edge ON child = id),
      down(id) AS (SELECT ?6 UNION SELECT child FROM down JOIN edge ON parent = id)
    SELECT id FROM node
    WHERE (file NOT NULL OR EXISTS (SELECT 1 FROM edge WHERE parent = node.id)
      OR EXISTS (SELECT 1 FROM submission WHERE node = node.id AND listed)
      OR EXISTS (SELECT 1 FROM note WHERE node = node.id) OR EXISTS (SELECT 1 FROM tag WHERE node = node.id)))sql";
  if (!filter.problem.empty()) query += " AND problem = ?1";
  if (!filter.author.empty())
    query += R"sql( AND (node.id IN (SELECT node FROM submission WHERE author = ?2 COLLATE NOCASE)
      OR (author = ?2 COLLATE NOCASE AND (kernel != '' OR node.id NOT IN (SELECT node FROM submission WHERE author != '')))))sql";
  if (!filter.verdict.empty())
    query += R"sql( AND (node.run IN (SELECT id FROM run WHERE verdict = ?3)
      OR +node.id IN (SELECT node FROM submission WHERE verdict = ?3 COLLATE NOCASE)))sql";
  if (!filter.tag.empty()) query += " AND node.id = (SELECT node FROM tag WHERE name = ?4)";
  if (filter.ancestors_of) query += " AND node.id IN up";
  if (filter.descendants_of) query += " AND node.id IN down";
  query += " ORDER BY place DESC LIMIT ?7";
  return store.integers(query, {filter.problem, filter.author, filter.verdict, filter.tag,
                                filter.ancestors_of, filter.descendants_of, limit});
}

std::vector<NodeId> fastest(Store& store, SettingId setting, size_t limit) {
  return store.integers("SELECT node FROM timing WHERE setting = ? ORDER BY time_ns, node LIMIT ?",
                        {setting, limit});
}

std::vector<Node> fastest_online(Store& store, std::string_view problem, std::string_view judge,
                                 size_t limit) {
  std::vector<Node> nodes;
  std::set<NodeId> seen;
  store.scan(R"sql(
    SELECT node FROM submission CROSS JOIN node ON node.id = node
    WHERE verdict = 'Accepted' AND time_ns NOT NULL AND NOT outdated AND problem = ? AND +judge = ?
    ORDER BY time_ns, length(sid), sid)sql",
             {problem, judge}, [&](Row& row) {
               if (const NodeId id = row.integer(); seen.insert(id).second) {
                 nodes.push_back(load_node(store, id));
                 add_online_figures(store, nodes.back(), judge);
               }
               return nodes.size() < limit;
             });
  return nodes;
}

std::vector<std::string> accepting_judges(Store& store, std::string_view problem) {
  return store.texts(R"sql(
    SELECT judge FROM submission CROSS JOIN node ON node.id = node
    WHERE verdict = 'Accepted' AND time_ns NOT NULL AND NOT outdated AND problem = ?
    GROUP BY judge ORDER BY max(submission.id) DESC)sql",
                     {problem});
}

Chain chain_to(Store& store, const Node& node, size_t most_steps) {
  const auto line = store.integers(R"sql(
    WITH RECURSIVE line(id) AS (
      SELECT ? UNION ALL
      SELECT (SELECT parent FROM edge WHERE child = id ORDER BY position) FROM line WHERE id NOT NULL)
    SELECT id FROM line WHERE id NOT NULL)sql",
                                   {node.id});
  const auto setting = node.verdict ? std::optional(node.setting.id) : std::nullopt;
  Chain chain{.length = line.size()};
  for (size_t i = std::min(most_steps, line.size()); i-- > 0;)
    chain.steps.push_back(load_node(store, line[i], setting));
  chain.local =
      gain_along(line, [&](NodeId id) { return local_change(store, node.id, id, node.setting.id); });
  if (node.remote)
    chain.remote = gain_along(
        line, [&](NodeId id) { return online_change(store, node.id, id, node.remote->ref.judge); });
  return chain;
}

std::vector<NodeId> children_of(Store& store, NodeId node) {
  return store.integers("SELECT child FROM edge WHERE parent = ? ORDER BY child", {node});
}

std::vector<std::string> stored_verdicts(Store& store) {
  return store.texts("SELECT verdict FROM run UNION SELECT verdict FROM submission WHERE verdict NOT NULL");
}

QueryResult list_views(Store& store) {
  return store.query_read_only(
      "SELECT name AS view, (SELECT group_concat(name, ' ') FROM pragma_table_info(view.name)) AS columns "
      "FROM sqlite_schema AS view WHERE type = 'view' ORDER BY name");
}

}  // namespace pond::lineage
