#include "workflow/history/report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "history/best.hpp"
#include "history/current.hpp"
#include "history/naming.hpp"
#include "lineage/graph.hpp"
#include "remote/session.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace pond::report {
namespace {

constexpr size_t most_sweeps = 3;

// One name on two judges may be two people.
class OwnEntries {
 public:
  OwnEntries(const std::vector<Card>& cards, std::string account) : named_(std::move(account)) {
    std::set<std::string> sites;
    for (const Card& card : cards) {
      for (const Submission& entry : card.submissions) {
        if (!card.node.kernel.empty() && !entry.author.empty())
          accounts_.emplace(entry.ref.judge, entry.author);
        if (!named_.empty() || entry.ref.site.empty() || !sites.insert(entry.ref.site).second) continue;
        if (const auto session = remote::load_session(entry.ref.site))
          accounts_.emplace(entry.ref.judge, session->account);
      }
    }
  }

  bool holds(const Card& card, const Submission& entry) const {
    return !card.node.kernel.empty() || (!named_.empty() && entry.author == named_) ||
           accounts_.contains({entry.ref.judge, entry.author});
  }

 private:
  std::string named_;
  std::set<std::pair<std::string, std::string>> accounts_;  // a judge, and a name there
};

std::optional<SourceDiff> diff_to_parent(lineage::Store& store, const lineage::Node& node) {
  if (node.parents.empty()) return std::nullopt;
  const auto before = source_of(store, node.parents[0]), after = source_of(store, node.id);
  if (!before || !after || std::max(before->text.size(), after->text.size()) > largest_diffed_source)
    return std::nullopt;
  return diff_sources(before->text, after->text);
}

void keep_faster(std::optional<TimedNode>& best, const TimedNode& timed) {
  if (!best || timed.time_ns < best->time_ns) best = timed;
}

// `change_between` takes a node and an earlier one.
void mark_records(std::vector<TimedNode>& times, const auto& change_between) {
  const TimedNode* record = nullptr;
  for (TimedNode& timed : times) {
    if (record) {
      if (timed.time_ns >= record->time_ns) continue;
      const auto change = change_between(timed.node, record->node);
      if (change && (change->within_noise || change->value > 0)) continue;
    }
    timed.is_record = true;
    record = &timed;
  }
}

bool ranks_online(const Submission& entry) {
  return entry.result.accepted() && entry.result.time_ns && !entry.outdated;
}

Progress online_progress(const std::vector<Card>& cards, const std::string& judge, const OwnEntries& own) {
  Progress progress{.judge = judge};
  std::multimap<std::string, TimedNode, IdOrder> by_id;
  for (const Card& card : cards) {
    const lineage::Node& node = card.node;
    for (const Submission& entry : card.submissions) {
      if (entry.ref.judge != judge || !ranks_online(entry)) continue;
      TimedNode timed{node.id, *entry.result.time_ns,
                      entry.ref.id.empty() ? node_name(node.id) : format_ref(entry.ref)};
      if (own.holds(card, entry)) {
        by_id.emplace(entry.ref.id, timed);
        keep_faster(progress.best, timed);
      } else {
        if (!entry.author.empty()) timed.label += " by " + entry.author;
        keep_faster(progress.best_rival, timed);
      }
    }
  }
  for (const auto& [id, timed] : by_id) progress.times.push_back(timed);
  return progress;
}

void add_online_progress(lineage::Store& store, Section& section, const std::string& account) {
  const OwnEntries own(section.cards, account);
  std::set<std::string> judges;
  for (Card& card : section.cards) {
    const auto is_own = [&](const Submission& entry) { return own.holds(card, entry); };
    card.rival = !card.submissions.empty() && std::ranges::none_of(card.submissions, is_own);
    for (const Submission& entry : card.submissions)
      if (ranks_online(entry)) judges.insert(entry.ref.judge);
  }
  for (const auto& judge : judges) {
    Progress& progress = section.online.emplace_back(online_progress(section.cards, judge, own));
    mark_records(progress.times,
                 [&](auto node, auto before) { return online_change(store, node, before, judge); });
  }
}

// The line of the best passes through those who have held that place, and ends at the one who does.
void mark_holders(lineage::Store& store, lineage::SettingId setting, Progress& progress) {
  const auto holders = holders_of(store, setting, progress.times.size());
  const TimedNode& best = *progress.best;
  if (holders.empty())
    mark_records(progress.times,
                 [&](auto node, auto before) { return local_change(store, node, before, setting); });
  for (TimedNode& timed : progress.times) {
    const bool has_held = timed.is_record || std::ranges::count(holders, timed.node) > 0;
    timed.is_record = timed.node == best.node || (has_held && timed.node < best.node);
  }
}

void add_local_progress(const Workspace& workspace, lineage::Store& store, Section& section,
                        size_t most_nodes) {
  auto settings = settings_of(store, section.problem);
  const auto current = plain_best(workspace, store, section.problem);
  if (current) settings.insert(settings.begin(), current->setting);
  std::set<std::string> profiles;
  for (const auto& setting : settings) {
    const auto ranked = profiles.contains(setting.profile) ? std::vector<lineage::NodeId>()
                                                           : ranked_nodes(store, setting.id, most_nodes);
    if (ranked.empty()) continue;
    profiles.insert(setting.profile);
    const auto timed = [&](lineage::NodeId id) {
      return TimedNode{id, load_node(store, id, setting.id).time_ns.value_or(0), node_name(id)};
    };
    Progress& progress = section.local.emplace_back(Progress{.setting = setting, .best = timed(ranked[0])});
    if (const auto contender = unmet_contender(store, setting.id, ranked[0]))
      progress.notice = contender_notice(*contender, ranked[0]);
    std::ranges::transform(ranked, std::back_inserter(progress.times), timed);
    std::ranges::sort(progress.times, {}, &TimedNode::node);
    mark_holders(store, setting.id, progress);
  }
  for (Card& card : section.cards) card.node.is_best = current && current->node == card.node.id;
}

Section gather_section(const Workspace& workspace, lineage::Store& store, const std::string& problem,
                       const std::string& account, size_t most_nodes) {
  Section section{problem};
  auto ids = log_page(store, {.problem = problem}, most_nodes + 1);
  section.has_more = ids.size() > most_nodes;
  ids.resize(std::min(ids.size(), most_nodes));
  for (const auto id : ids) {
    throw_if_interrupted();
    Card& card = section.cards.emplace_back(Card{load_record(store, id)});
    card.diff = diff_to_parent(store, card.node);
    card.inspection = last_inspection(store, id);
  }
  add_online_progress(store, section, account);
  add_local_progress(workspace, store, section, most_nodes);
  for (const auto& sweep : sweeps_of(store, problem, most_sweeps))
    section.sweeps.push_back({sweep, variants_of(store, sweep.id)});
  return section;
}

}  // namespace

std::vector<Section> gather(const Workspace& workspace, const std::string& problem,
                            const std::string& account, size_t most_nodes) {
  auto store = read_store(workspace);
  const auto problems =
      problem.empty() ? stored_problems(store) : std::vector{problem_name(workspace, store, problem)};
  if (problems.empty()) throw InputError("there is nothing to report yet; judge or import a source first");
  std::vector<Section> sections;
  sections.reserve(problems.size());
  for (const auto& name : problems)
    sections.push_back(gather_section(workspace, store, name, account, most_nodes));
  return sections;
}

}  // namespace pond::report
