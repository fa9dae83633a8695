#include "lineage/notes.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

constexpr std::string_view passage_kinds[] = {"comment", "message", "note", "dead end"};

PassageKind passage_kind(std::string_view name) {
  return static_cast<PassageKind>(std::ranges::find(passage_kinds, name) - passage_kinds);
}

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }  // of a UTF-8 character

Note read_note(Row& row) { return {row.integer(), row.text(), row.flag(), row.text(), row.text()}; }

// With single spaces between words, a phrase is found wherever its line was broken.
std::string single_spaced(std::string_view text) {
  std::string result;
  for (const auto word : words_of(text)) result.append(result.empty() ? "" : " ").append(word);
  return result;
}

std::string escaped(std::string_view text, std::string_view special, char escape) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += escape;
    result += c;
  }
  return result;
}

std::string excerpt_around(std::string_view passage, std::string_view text) {
  constexpr size_t before = 30, length = 110;
  const size_t found = lower(passage).find(lower(text));
  size_t start =
      found == std::string::npos || found < before || passage.size() <= length ? 0 : found - before;
  while (start > 0 && is_continuation(passage[start])) --start;
  return (start > 0 ? "..." : "") + shortened(passage.substr(start), length);
}

}  // namespace

int64_t add_note(Store& store, const Note& note) {
  add_passage(store, note.node, note.dead_end ? PassageKind::dead_end : PassageKind::note,
              note.text + " " + note.figure);
  return store.insert("INSERT INTO note (node, text, dead_end, figure) VALUES (?, ?, ?, ?)",
                      {note.node, note.text, note.dead_end, note.figure});
}

std::vector<Note> notes_of(Store& store, NodeId node) {
  return store.all("SELECT node, text, dead_end, figure, created FROM note WHERE node = ? ORDER BY id",
                   {node}, read_note);
}

std::vector<Note> dead_ends_like(Store& store, NodeId node) {
  return store.all(R"sql(
    SELECT node, text, dead_end, figure, note.created FROM note JOIN node ON node.id = note.node
    WHERE dead_end AND problem = (SELECT problem FROM node WHERE id = ?1) AND note.node IN (
      SELECT id FROM node WHERE id = ?1 OR token_key = (SELECT token_key FROM node WHERE id = ?1)
      UNION SELECT node FROM run
      WHERE code_sha256 IN (SELECT code_sha256 FROM run WHERE node = ?1 AND code_sha256 != ''))
    ORDER BY note.id)sql",
                   {node}, read_note);
}

std::vector<Note> dead_ends_of(Store& store, std::string_view problem, size_t limit) {
  return store.all(
      "SELECT node, text, dead_end, figure, note.created FROM note CROSS JOIN node ON node.id = note.node "
      "WHERE dead_end AND problem = ? ORDER BY note.id DESC LIMIT ?",
      {problem, limit}, read_note);
}

void add_message(Store& store, NodeId node, std::string_view message) {
  store.run("UPDATE node SET message = ? WHERE id = ? AND message = ''", {message, node});
  add_passage(store, node, PassageKind::message, message);
}

void check_tag_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || c >= 0x80 || c == '-' || c == '_' || c == '.';
  };
  if (name.empty() || !std::ranges::all_of(name, is_plain) ||
      name.find_first_not_of("-0123456789") == std::string_view::npos)
    throw InputError("'{}' cannot be a tag: use letters, digits, '-', '_' and '.', and not a number alone",
                     name);
  if (lower(name) == "best")
    throw InputError("'{}' cannot be a tag: @best is what `pond try` has decided", name);
}

std::optional<NodeId> tagged_node(Store& store, std::string_view name) {
  return store.integer("SELECT node FROM tag WHERE name = ?", {name});
}

std::optional<NodeId> set_tag(Store& store, const Tag& tag) {
  const auto previous = tagged_node(store, tag.name);
  store.run("REPLACE INTO tag VALUES (?, ?)", {tag.name, tag.node});
  return previous;
}

void remove_tag(Store& store, std::string_view name) { store.run("DELETE FROM tag WHERE name = ?", {name}); }

std::vector<Tag> all_tags(Store& store) {
  return store.all("SELECT name, node FROM tag ORDER BY name", {},
                   [](Row& row) { return Tag{row.text(), row.integer()}; });
}

std::string_view to_string(PassageKind kind) { return passage_kinds[static_cast<int>(kind)]; }

void add_passage(Store& store, NodeId node, PassageKind kind, std::string_view text) {
  const std::string passage = single_spaced(text);
  if (passage.empty()) return;
  const std::string digest = sha256(passage);
  auto id = store.integer("SELECT id FROM passage WHERE sha256 = ?", {digest});
  if (!id) {
    id = store.insert("INSERT INTO passage (sha256, text) VALUES (?, ?)", {digest, passage});
    store.run("INSERT INTO passage_index (rowid, text) VALUES (?, ?)", {id, passage});
  }
  store.run("REPLACE INTO mention VALUES (?, ?, ?)", {id, node, to_string(kind)});
}

std::vector<Match> search(Store& store, std::string_view text, std::string_view problem, size_t limit) {
  const std::string phrase = single_spaced(text);
  if (phrase.empty()) throw InputError("give some text to search for");
  // The index holds runs of three characters. Many Chinese words have two, and need a scan.
  const bool indexed = std::ranges::count_if(phrase, std::not_fn(is_continuation)) >= 3;
  const char* query = indexed ? "SELECT rowid, text FROM passage_index(?) ORDER BY rowid DESC"
                              : "SELECT id, text FROM passage WHERE text LIKE ? ESCAPE '!' ORDER BY id DESC";
  const std::string pattern = indexed ? fmt::format("\"{}\"", escaped(phrase, "\"", '"'))
                                      : fmt::format("%{}%", escaped(phrase, "%_!", '!'));
  std::vector<Match> matches;
  std::set<NodeId> seen;
  store.scan(query, {pattern}, [&](Row& passage) {
    const int64_t id = passage.integer();
    const std::string excerpt = excerpt_around(passage.text(), phrase);
    store.scan(
        "SELECT node, kind FROM mention CROSS JOIN node ON node.id = node "
        "WHERE passage = ? AND ? IN ('', problem) ORDER BY node DESC",
        {id, problem}, [&](Row& row) {
          Match match{row.integer(), passage_kind(row.text()), excerpt};
          if (seen.insert(match.node).second) matches.push_back(std::move(match));
          return matches.size() < limit;
        });
    return matches.size() < limit;
  });
  return matches;
}

}  // namespace pond::lineage
