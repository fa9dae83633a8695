// Reading the history, a page at a time.
#pragma once

#include "lineage/changes.hpp"
#include "model/knobs.hpp"
#include "model/submission.hpp"

namespace pond::lineage {

struct Node {
  NodeId id = 0;
  std::string problem;
  std::string variant;
  Knobs knobs;
  std::string kernel;
  std::string author;  // of its first submission, or else whoever made it
  std::string message;
  std::string created;
  bool placeholder = false;
  bool dead_end = false;
  bool is_best = false;  // "@best" of its problem; set by those who know the workspace

  // Of its last run that was official or cut short, or else of its last run; unset if it has none.
  std::optional<Verdict> verdict;
  bool official = false;
  bool cut_short = false;
  StoredSetting setting;
  std::optional<int64_t> time_ns;  // for an accepted node, the median of its official runs, by the objective
  std::optional<int64_t> memory_kb;

  std::string refuting_case;  // a saved case that its code fails, or empty

  std::vector<NodeId> parents;
  std::vector<std::string> tags;
  std::optional<Submission> remote;

  // Against its first parent: in its setting, and on the judge of `remote`.
  std::optional<TimeChange> change;
  std::optional<TimeChange> remote_change;

  // Accepted here on all the judged cases, under the problem's own limits.
  bool is_cleared() const { return official && verdict == Verdict::accepted && refuting_case.empty(); }
};

// With a setting, the local figures are those of its runs there.
Node load_node(Store& store, NodeId id, std::optional<SettingId> setting = std::nullopt);

// An empty field lets every node through.
struct LogFilter {
  std::string problem;
  std::string author;
  std::string verdict;  // local or online
  std::string tag;
  std::optional<NodeId> ancestors_of;  // both include the node itself
  std::optional<NodeId> descendants_of;
};

// Newest first, and every node before its parents. It leaves out placeholders that are inherited credit only.
std::vector<NodeId> log_page(Store& store, const LogFilter& filter, size_t limit);

// Accepted nodes, fastest first.
std::vector<NodeId> fastest(Store& store, SettingId setting, size_t limit);
// The same on a judge's present tests. Each node's `remote` is its fastest entry there.
std::vector<Node> fastest_online(Store& store, std::string_view problem, std::string_view judge,
                                 size_t limit);
// Those that have accepted a node of the problem, the one heard from last first.
std::vector<std::string> accepting_judges(Store& store, std::string_view problem);

// A node's line of first parents.
struct Chain {
  // The node against the oldest ancestor that has a time.
  struct Gain {
    NodeId since = 0;
    TimeChange change;
  };

  size_t length = 0;
  std::vector<Node> steps;  // the last ones, oldest first, ending with the node
  std::optional<Gain> local;
  std::optional<Gain> remote;
};

Chain chain_to(Store& store, const Node& node, size_t most_steps);

std::vector<NodeId> children_of(Store& store, NodeId node);
// Those of runs and of submissions; the online judge has words of its own.
std::vector<std::string> stored_verdicts(Store& store);
// A row for each view, with its columns.
QueryResult list_views(Store& store);

}  // namespace pond::lineage
