// Looking things up in the history: `pond log`, `show`, `search` and `sql`. Nothing here makes a store.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "lineage/credit.hpp"
#include "lineage/experiments.hpp"
#include "lineage/notes.hpp"
#include "lineage/queries.hpp"

namespace pond {

template <class Item>
struct Page {
  std::vector<Item> items;
  bool has_more = false;
};

// As the user wrote them. An empty field lets every node through.
struct LogRequest {
  std::string problem{};
  std::string ancestors_of{};  // a SRC
  std::string descendants_of{};
  std::string author{};
  std::string verdict{};
  std::string tag{};
};

// Sets each node's `is_best`, and names any node that looks faster than the best and has not met it.
void mark_best(const Workspace& workspace, lineage::Store& store, std::span<lineage::Node> nodes);

// Newest first.
Page<lineage::Node> list_nodes(const Workspace& workspace, const LogRequest& request, size_t limit);

// What the store knows of a node besides its lineage. Lists are newest first, but for the cases.
struct NodeRecord {
  lineage::Node node;
  std::vector<lineage::Run> runs;
  std::vector<lineage::CaseChange> cases;  // against its first parent
  std::vector<Submission> submissions;
  std::vector<lineage::Comparison> comparisons;
  std::vector<lineage::Note> notes;
};

NodeRecord load_record(lineage::Store& store, lineage::NodeId id);

struct ShownNode : NodeRecord {
  std::vector<lineage::NodeId> children;
  std::vector<lineage::Citation> citations;
  lineage::Chain chain;
};

// For JUDGE:ID, `node.remote` is that submission.
ShownNode show_node(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                    size_t most_steps);

struct ExactSource {
  lineage::NodeId node = 0;
  std::string bytes;
  std::vector<OwnFile> own_files{};  // from which those were bundled
  Knobs knobs{};                     // that were set in them
};

// For JUDGE:ID these are the submission's, which may differ from its node's by a references block or by
// minifying.
ExactSource exact_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options);

struct SearchHit {
  lineage::Match match;
  lineage::Node node;
};

// `problem` may be empty.
Page<SearchHit> search_nodes(const Workspace& workspace, const std::string& text, const std::string& problem,
                             size_t limit);

// Without a query, the views and their columns.
lineage::QueryResult query_store(const Workspace& workspace, const std::string& query);

}  // namespace pond
