#include "lineage/credit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "lineage/graph.hpp"
#include "lineage/submissions.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

// The block counts towards the judge's source limit, and each ancestor's page names those beyond.
constexpr size_t most_inherited = 60;
constexpr size_t longest_inherited_taken = 160;  // bytes

bool is_legal_notice(const CommentBlock& block) {
  const std::string text = lower(block.text);
  return std::ranges::any_of(std::array{"copyright", "spdx-license", "©", "版权"},
                             [&](const char* word) { return text.find(word) != std::string::npos; });
}

class CreditWalk {
 public:
  CreditWalk(Store& store, const LinkTo& link_to) : store_(store), link_to_(link_to) {}

  std::string references(const Descent& descent) {
    author_ = descent.author;
    if (descent.node && !first_submission(*descent.node) && unnumbered_import(*descent.node)) {
      queue_.push_back({*descent.node, std::nullopt, true});
    } else if (descent.node) {
      for (const auto& own : submissions_of(store_, *descent.node))
        credit(own.ref);  // a source does not cite itself
      queue_parents(*descent.node);
    } else if (descent.edited_from) {
      queue_.push_back({*descent.edited_from, std::nullopt, true});
    }
    std::vector<NodeId> submitted;
    for (; !queue_.empty(); queue_.pop_front()) {
      const Step step = queue_.front();
      if (credit_directly(step))
        submitted.push_back(step.node);
      else
        pass_through(step.node);
    }
    if (descent.node && !citations_.empty()) inherit_citations(*descent.node);
    for (const NodeId node : submitted) {
      inherit_citations(node);
      inherit_notices(node);
      queue_parents(node);
    }
    for (const NodeId node : unsubmitted_) inherit_citations(node);
    for (; !queue_.empty() && inherited_ < most_inherited; queue_.pop_front()) {
      const NodeId node = queue_.front().node;
      if (const auto citation = citation_for(node)) inherit(*citation);
      inherit_citations(node);
      queue_parents(node);
    }
    return format_references(citations_, notices_);
  }

 private:
  struct Step {
    NodeId node;
    std::optional<NodeId> child;
    bool first_parent;
  };

  void queue_parents(NodeId child) {
    const auto parents = parents_of(store_, child);
    for (const NodeId parent : parents)
      if (seen_.insert(parent).second) queue_.push_back({parent, child, parent == parents[0]});
  }

  // An ancestor that was made here and never submitted still hands on what it cites.
  void pass_through(NodeId node) {
    unsubmitted_.push_back(node);
    queue_parents(node);
  }

  // False if it has its credit already.
  bool credit(const SubmissionRef& ref) {
    if (ref.id.empty()) return true;
    if (std::ranges::any_of(credited_, [&](const auto& known) { return may_be_same(known, ref); }))
      return false;
    credited_.push_back(ref);
    return true;
  }

  std::optional<Citation> citation_for(NodeId node) {
    const auto submission = first_submission(node);
    return submission ? submission : unnumbered_import(node);
  }

  // What its comments say is its author's word, not the user's, although there is no link to give for it.
  // Only importing and pulling make a `cited` edge or a submission.
  std::optional<Citation> unnumbered_import(NodeId node) {
    return store_.first(R"sql(
      SELECT author FROM node WHERE id = ?1 AND kernel = '' AND file NOT NULL AND (
        EXISTS (SELECT 1 FROM submission WHERE node = ?1) OR EXISTS (SELECT 1 FROM edge WHERE child = ?1 AND kind = 'cited')
        OR (author NOT IN ('', ?2) AND NOT EXISTS (SELECT 1 FROM edge WHERE child = ?1))))sql",
                        {node, author_}, [](Row& row) { return Citation{.author = row.text()}; });
  }

  std::optional<Citation> first_submission(NodeId node) {
    return store_.first(
        "SELECT judge, sid, iif(listed, site, ''), author FROM submission WHERE node = ? AND sid NOT NULL "
        "ORDER BY length(sid), sid",
        {node}, [&](Row& row) {
          const SubmissionRef ref{row.text(), row.text(), row.text()};
          return Citation{ref, row.text(), link_to_(ref)};
        });
  }

  std::string what_was_taken(const Step& step, const SubmissionRef& ref) {
    const auto stated = store_.texts(
        "SELECT taken FROM citation WHERE node = ? AND judge = ? AND sid = ? AND direct AND taken != ''",
        {step.child, ref.judge, ref.id});
    if (!stated.empty()) return stated[0];
    const auto message =
        store_.texts("SELECT message FROM node WHERE id = ? AND message != ''", {step.child});
    return fmt::format("{}{}{}", step.first_parent ? "the code that this builds on" : "parts of its code",
                       message.empty() ? "" : "; the change: ", message.empty() ? "" : message[0]);
  }

  bool credit_directly(const Step& step) {
    auto citation = citation_for(step.node);
    if (!citation) return false;
    citation->direct = true;
    citation->taken = what_was_taken(step, citation->ref);
    if (credit(citation->ref)) citations_.push_back(*citation);
    return true;
  }

  void inherit(Citation citation) {
    if (inherited_ == most_inherited || !credit(citation.ref)) return;
    citation.direct = false;
    citation.taken = shortened(citation.taken, longest_inherited_taken);
    citations_.push_back(std::move(citation));
    if (++inherited_ == most_inherited)
      notices_.insert(notices_.begin(), "Any earlier credit is in the submissions above.");
  }

  void inherit_citations(NodeId node) {
    for (auto& citation : citations_of(store_, node)) inherit(std::move(citation));
  }

  void inherit_notices(NodeId node) {
    const auto source = source_of(store_, node);
    if (!source) return;
    for (const auto& block : comment_blocks(source->text))
      if (is_legal_notice(block) && std::ranges::find(notices_, block.text) == notices_.end())
        notices_.push_back(block.text);
  }

  Store& store_;
  const LinkTo& link_to_;
  std::string author_;
  std::deque<Step> queue_;
  std::set<NodeId> seen_;
  std::vector<NodeId> unsubmitted_;
  std::vector<SubmissionRef> credited_;
  size_t inherited_ = 0;
  std::vector<Citation> citations_;
  std::vector<std::string> notices_;
};

}  // namespace

std::string references_for(Store& store, const Descent& descent, const LinkTo& link_to) {
  std::string block;
  store.read([&] { block = CreditWalk(store, link_to).references(descent); });
  return block;
}

}  // namespace pond::lineage
