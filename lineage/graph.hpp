// Nodes, and the edges between them. Whatever changes the store here must run inside Store::write.
#pragma once

#include "lineage/store.hpp"
#include "model/knobs.hpp"

namespace pond::lineage {

// A problem and a source, with what is known of where they came from.
struct NodeSource {
  std::string problem;
  std::string text;
  std::string folder;  // of a problem that its id does not find
  std::string kernel;
  std::string variant;
  Knobs knobs;
  std::string language;
  std::string author;
};

// Line ends, a byte-order mark and a references block written by pond do not tell two sources apart.
std::optional<NodeId> find_node(Store& store, std::string_view problem, std::string_view text);
// The same, for any problem.
std::vector<NodeId> nodes_with_text(Store& store, std::string_view text);
NodeId add_node(Store& store, const NodeSource& source);
// Unset for a placeholder.
std::optional<NodeSource> source_of(Store& store, NodeId node);

// A map from the lines of the node's source to the user's files and lines, or "". A node keeps its first.
void set_line_map(Store& store, NodeId node, std::string_view line_map);
std::string line_map_of(Store& store, NodeId node);

// A node without a source, which stands for a submission that we lack.
NodeId add_placeholder(Store& store, std::string_view problem, std::string_view author);
void fill_placeholder(Store& store, NodeId node, const NodeSource& source);
// For a placeholder whose source turns out to be that of another node, which takes over all that it had.
void merge_placeholder(Store& store, NodeId placeholder, NodeId into);

enum class EdgeKind {
  edited,  // the kernel's last node
  stated,  // by the user, in place of any edited one
  cited,   // in the opening comment
};

bool makes_cycle(Store& store, NodeId child, NodeId parent);
// Returns false, and changes nothing, if the edge would close a cycle.
bool link(Store& store, NodeId child, NodeId parent, EdgeKind kind);
std::vector<NodeId> parents_of(Store& store, NodeId node);

// The node that a kernel file last stood for. An empty `problem` matches any.
std::optional<NodeId> head_of(Store& store, std::string_view problem, std::string_view kernel);
void set_head(Store& store, std::string_view problem, std::string_view kernel, NodeId node);

// The id of these exact bytes in the table of files.
int64_t add_file(Store& store, std::string_view bytes);

// Knobs are stored as JSON objects, so that a query can reach each one.
std::string encode_knobs(const Knobs& knobs);
Knobs decode_knobs(Store& store, std::string_view json);

}  // namespace pond::lineage
