#include "workflow/history/browse.hpp"

#include <algorithm>
#include <map>

#include "history/best.hpp"
#include "history/current.hpp"
#include "history/naming.hpp"
#include "lineage/names.hpp"
#include "lineage/submissions.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// `items` were fetched with one to spare.
template <class Item>
Page<Item> page_of(std::vector<Item> items, size_t limit) {
  const bool has_more = items.size() > limit;
  if (has_more) items.pop_back();
  return {std::move(items), has_more};
}

// An online judge has verdicts of its own.
std::string verdict_in_full(lineage::Store& store, const std::string& word) {
  if (word.empty()) return word;
  if (const auto verdict = parse_verdict(word)) return std::string(to_string(*verdict));
  const auto known = stored_verdicts(store);
  if (std::ranges::find(known, lower(word), lower) == known.end()) throw_unknown("verdict", word, known);
  return word;
}

lineage::LogFilter log_filter(const Workspace& workspace, lineage::Store& store, const LogRequest& request) {
  lineage::LogFilter filter{
      .problem = request.problem.empty() ? "" : problem_name(workspace, store, request.problem),
      .author = request.author,
      .verdict = verdict_in_full(store, request.verdict),
      .tag = bare_tag(request.tag)};
  const auto node = [&](const std::string& spec) {
    const SourceOptions options{.problem = names_best(spec) ? request.problem : ""};
    return spec.empty() ? std::nullopt : std::optional(stored_node(workspace, store, spec, options));
  };
  filter.ancestors_of = node(request.ancestors_of);
  filter.descendants_of = node(request.descendants_of);
  if (!filter.tag.empty()) node_named(store, "@" + filter.tag);  // throws for an unknown one
  return filter;
}

std::optional<SubmissionRef> submission_named(const std::string& spec) {
  const bool without_knobs = split(spec, ':').size() == 2;
  return remote::is_ref(spec) && without_knobs ? std::optional(parse_ref(spec)) : std::nullopt;
}

void speak_for(NodeRecord& record, const SubmissionRef& ref) {
  const auto named = std::ranges::find_if(
      record.submissions, [&](const Submission& entry) { return may_be_same(entry.ref, ref); });
  if (named == record.submissions.end() || may_be_same(record.node.remote->ref, ref)) return;
  record.node.remote = *named;
  record.node.remote_change.reset();
}

}  // namespace

void mark_best(const Workspace& workspace, lineage::Store& store, std::span<lineage::Node> nodes) {
  std::map<std::string, std::optional<CurrentBest>> best_of;
  for (lineage::Node& node : nodes) {
    const auto [entry, is_new] = best_of.try_emplace(node.problem);
    auto& best = entry->second;
    if (is_new) best = plain_best(workspace, store, node.problem);
    if (const auto contender =
            is_new && best ? unmet_contender(store, best->setting.id, best->node) : std::nullopt)
      log::info("{}", contender_notice(*contender, best->node));
    node.is_best = best && best->node == node.id;
  }
}

Page<lineage::Node> list_nodes(const Workspace& workspace, const LogRequest& request, size_t limit) {
  auto store = read_store(workspace);
  const auto filter = log_filter(workspace, store, request);
  std::vector<lineage::Node> nodes;
  store.read([&] {
    for (const auto id : log_page(store, filter, limit + 1)) nodes.push_back(load_node(store, id));
  });
  auto page = page_of(std::move(nodes), limit);
  mark_best(workspace, store, page.items);
  return page;
}

NodeRecord load_record(lineage::Store& store, lineage::NodeId id) {
  const lineage::Node node = load_node(store, id);
  const auto parent = node.parents.empty() ? std::nullopt : std::optional(node.parents[0]);
  return {.node = node,
          .runs = runs_of(store, id),
          .cases = case_changes(store, id, parent, node.setting.id),
          .submissions = submissions_of(store, id),
          .comparisons = comparisons_of(store, id),
          .notes = notes_of(store, id)};
}

ShownNode show_node(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                    size_t most_steps) {
  auto store = read_store(workspace);
  const auto id = stored_node(workspace, store, spec, options);
  ShownNode shown;
  store.read([&] {
    shown = {load_record(store, id), children_of(store, id), citations_of(store, id)};
    if (const auto ref = submission_named(spec)) speak_for(shown, *ref);
    if (auto& remote = shown.node.remote) remote->cases = online_cases_of(store, id, remote->ref);
    shown.chain = chain_to(store, shown.node, most_steps);
  });
  mark_best(workspace, store, {&shown.node, 1});
  return shown;
}

ExactSource exact_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options) {
  auto store = read_store(workspace);
  const auto id = stored_node(workspace, store, spec, options);
  const auto ref = submission_named(spec);
  if (auto bytes = ref ? submitted_bytes(store, *ref) : std::nullopt) return {id, std::move(*bytes)};
  auto source = required_source(store, id, node_name(id));
  return {id, std::move(source.text), own_files_of(workspace, store, id), source.knobs};
}

Page<SearchHit> search_nodes(const Workspace& workspace, const std::string& text, const std::string& problem,
                             size_t limit) {
  auto store = read_store(workspace);
  const std::string id = problem.empty() ? "" : problem_name(workspace, store, problem);
  std::vector<SearchHit> hits;
  store.read([&] {
    for (const auto& match : search(store, text, id, limit + 1))
      hits.push_back({match, load_node(store, match.node)});
  });
  return page_of(std::move(hits), limit);
}

lineage::QueryResult query_store(const Workspace& workspace, const std::string& query) {
  auto store = read_store(workspace);
  return query.empty() ? list_views(store) : store.query_read_only(query);
}

}  // namespace pond
