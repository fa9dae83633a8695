#include "lineage/graph.hpp"

#include <algorithm>

#include "lineage/comments.hpp"
#include "lineage/notes.hpp"
#include "model/submission.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

std::string text_key(std::string_view text) { return sha256(comparable_source(without_preamble(text))); }

int64_t place_of(Store& store, NodeId node) {
  return *store.integer("SELECT place FROM node WHERE id = ?", {node});
}

// The node and all that descends from it, parents first.
std::vector<NodeId> family_of(Store& store, NodeId node) {
  return store.integers(
      "WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT child FROM edge JOIN family ON parent = id) "
      "SELECT id FROM family CROSS JOIN node USING (id) ORDER BY place",
      {node});
}

bool add_edge(Store& store, NodeId child, NodeId parent, std::string_view kind) {
  if (makes_cycle(store, child, parent)) return false;
  if (place_of(store, parent) > place_of(store, child))
    for (const NodeId node : family_of(store, child))
      store.run("UPDATE node SET place = (SELECT max(place) + 1 FROM node) WHERE id = ?", {node});
  store.run(
      "INSERT OR IGNORE INTO edge (child, position, parent, kind) "
      "SELECT ?1, coalesce(max(position) + 1, 0), ?2, ?3 FROM edge WHERE child = ?1",
      {child, parent, kind});
  return true;
}

}  // namespace

std::optional<NodeId> find_node(Store& store, std::string_view problem, std::string_view text) {
  return store.integer("SELECT id FROM node WHERE text_key = ? AND problem = ?", {text_key(text), problem});
}

std::vector<NodeId> nodes_with_text(Store& store, std::string_view text) {
  return store.integers("SELECT id FROM node WHERE text_key = ?", {text_key(text)});
}

NodeId add_node(Store& store, const NodeSource& source) {
  const NodeId node = add_placeholder(store, source.problem, source.author);
  fill_placeholder(store, node, source);
  return node;
}

std::optional<NodeSource> source_of(Store& store, NodeId node) {
  return store.first(
      "SELECT problem, bytes, folder, kernel, variant, knobs, language, author "
      "FROM node JOIN file ON file.id = node.file WHERE node.id = ?",
      {node}, [&](Row& row) {
        return NodeSource{row.text(), row.text(), row.text(),
                          row.text(), row.text(), decode_knobs(store, row.text()),
                          row.text(), row.text()};
      });
}

void set_line_map(Store& store, NodeId node, std::string_view line_map) {
  store.run("UPDATE node SET line_map = nullif(?, '') WHERE id = ? AND line_map IS NULL", {line_map, node});
}

std::string line_map_of(Store& store, NodeId node) {
  return store.texts("SELECT line_map FROM node WHERE id = ?", {node}).at(0);
}

NodeId add_placeholder(Store& store, std::string_view problem, std::string_view author) {
  return store.insert(
      "INSERT INTO node (place, problem, author) SELECT coalesce(max(place), 0) + 1, ?, ? FROM node",
      {problem, author});
}

void fill_placeholder(Store& store, NodeId node, const NodeSource& source) {
  store.run(
      "UPDATE node SET problem = ?, file = ?, text_key = ?, token_key = ?, folder = ?, kernel = ?, variant = "
      "?, knobs = ?, "
      "language = ?, author = coalesce(nullif(?, ''), author) WHERE id = ?",
      {source.problem, add_file(store, source.text), text_key(source.text), token_key(source.text),
       source.folder, source.kernel, source.variant, encode_knobs(source.knobs), source.language,
       source.author, node});
  for (const auto& block : comment_blocks(source.text))
    add_passage(store, node, PassageKind::comment, block.text);
}

void merge_placeholder(Store& store, NodeId placeholder, NodeId into) {
  // A placeholder has no parents, runs or citations: only a source brings those.
  for (const NodeId child : store.integers("SELECT child FROM edge WHERE parent = ?", {placeholder}))
    if (const auto parents = parents_of(store, child);
        std::ranges::find(parents, into) == parents.end() && add_edge(store, child, into, "cited")) {
      // The edge keeps its position among the child's parents.
      store.run("DELETE FROM edge WHERE child = ? AND parent = ?", {child, into});
      store.run("UPDATE edge SET parent = ? WHERE child = ? AND parent = ?", {into, child, placeholder});
    }
  store.run("DELETE FROM edge WHERE parent = ?", {placeholder});
  for (const char* table : {"submission", "tag", "note", "mention"})
    store.run(fmt::format("UPDATE OR REPLACE {} SET node = ? WHERE node = ?", table), {into, placeholder});
  store.run("DELETE FROM node WHERE id = ?", {placeholder});
}

bool makes_cycle(Store& store, NodeId child, NodeId parent) {
  if (place_of(store, parent) < place_of(store, child)) return false;
  const auto family = family_of(store, child);
  return std::ranges::find(family, parent) != family.end();
}

bool link(Store& store, NodeId child, NodeId parent, EdgeKind kind) {
  constexpr const char* names[] = {"edited", "stated", "cited"};
  if (kind == EdgeKind::stated && !makes_cycle(store, child, parent))
    store.run("DELETE FROM edge WHERE child = ? AND kind = 'edited'", {child});
  return add_edge(store, child, parent, names[static_cast<int>(kind)]);
}

std::vector<NodeId> parents_of(Store& store, NodeId node) {
  return store.integers("SELECT parent FROM edge WHERE child = ? ORDER BY position", {node});
}

std::optional<NodeId> head_of(Store& store, std::string_view problem, std::string_view kernel) {
  return store.integer("SELECT max(node) FROM head WHERE ? IN ('', problem) AND kernel = ?",
                       {problem, kernel});
}

void set_head(Store& store, std::string_view problem, std::string_view kernel, NodeId node) {
  store.run(
      "INSERT INTO head (problem, kernel, node) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET node = ?3",
      {problem, kernel, node});
}

int64_t add_file(Store& store, std::string_view bytes) {
  const std::string digest = sha256(bytes);
  if (const auto id = store.integer("SELECT id FROM file WHERE sha256 = ?", {digest})) return *id;
  return store.insert("INSERT INTO file (sha256, bytes) VALUES (?, ?)", {digest, Bytes{bytes}});
}

std::string encode_knobs(const Knobs& knobs) { return Json(knobs).dump(-1); }

Knobs decode_knobs(Store& store, std::string_view json) {
  if (json == "{}") return {};
  const auto pairs = store.all("SELECT key, value FROM json_each(?)", {json},
                               [](Row& row) { return std::pair{row.text(), row.text()}; });
  return {pairs.begin(), pairs.end()};
}

}  // namespace pond::lineage
