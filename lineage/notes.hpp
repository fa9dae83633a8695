// What people write about a node, and the search over it. Changes must run inside Store::write.
#pragma once

#include "lineage/store.hpp"

namespace pond::lineage {

struct Note {
  NodeId node = 0;
  std::string text;
  bool dead_end = false;
  std::string figure;  // what the dead end measured: "+7.5%"
  std::string created;
};

int64_t add_note(Store& store, const Note& note);  // returns its id
std::vector<Note> notes_of(Store& store, NodeId node);
// The dead ends of this problem with the node's source, its tokens or its machine code.
std::vector<Note> dead_ends_like(Store& store, NodeId node);

// Newest first.
std::vector<Note> dead_ends_of(Store& store, std::string_view problem, size_t limit);

// The first message becomes the node's. Every one can be searched for.
void add_message(Store& store, NodeId node, std::string_view message);

// A tag names one node, in any letter case.
struct Tag {
  std::string name;
  NodeId node = 0;
};

// Throws an InputError unless "@name" can be told from an id, from knobs and from "@best".
void check_tag_name(std::string_view name);
std::optional<NodeId> tagged_node(Store& store, std::string_view name);
// Returns the node that the tag named before.
std::optional<NodeId> set_tag(Store& store, const Tag& tag);
void remove_tag(Store& store, std::string_view name);
std::vector<Tag> all_tags(Store& store);

enum class PassageKind { comment, message, note, dead_end };

std::string_view to_string(PassageKind kind);  // "dead end"

// Makes `text` searchable.
void add_passage(Store& store, NodeId node, PassageKind kind, std::string_view text);

struct Match {
  NodeId node = 0;
  PassageKind kind = PassageKind::comment;
  std::string excerpt;
};

// Nodes with a passage that holds `text`, in any letter case; the newest passage first. `problem` may be
// empty.
std::vector<Match> search(Store& store, std::string_view text, std::string_view problem, size_t limit);

}  // namespace pond::lineage
