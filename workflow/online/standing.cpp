#include "workflow/online/standing.hpp"

#include <algorithm>
#include <set>

#include "history/best.hpp"
#include "history/current.hpp"
#include "history/naming.hpp"
#include "history/online_problems.hpp"
#include "lineage/submissions.hpp"
#include "remote/judges.hpp"
#include "workflow/measure/inspect/problem_floor.hpp"

namespace pond {
namespace {

lineage::Board board_for(lineage::Store& store, const Profile& profile, const std::string& problem,
                         const std::string& site) {
  const std::string judge(remote::judge_kind(profile.site.judge).name);
  const std::string url =
      site.empty() ? last_place(store, problem, judge).site : remote::canonical_site(site);
  return {{.judge = judge, .site = url}, problem};
}

std::string logged_in_account(const lineage::Board& board, const Profile& profile, bool is_needed) {
  const std::string& site = board.place.site.empty() ? profile.site.url : board.place.site;
  if (const auto session = site.empty() ? std::nullopt : remote::load_session(remote::canonical_site(site)))
    return session->account;
  if (!is_needed) return "";
  throw InputError(
      "pond does not know which entries are yours; run `pond login`, or name the account with --user");
}

void apply_ranking_rule(Standing& standing, const Threshold& rule, const remote::JudgeKind& judge) {
  const auto &mine = standing.mine, &rival = standing.rival;
  if (!rival) return;
  standing.rival_rounding_ns = judge.rounding_ns(rival->time_ns);
  const int64_t rival_least = rival->time_ns - standing.rival_rounding_ns;
  const int64_t rival_most = rival->time_ns + standing.rival_rounding_ns;
  standing.threshold_ns = lineage::threshold_for(rule, rival_least, true);
  if (!mine) return;
  standing.gap_ns = mine->time_ns - *standing.threshold_ns;
  if (mine->time_ns > 0)
    standing.gap_percent = 100.0 * static_cast<double>(*standing.gap_ns) / static_cast<double>(mine->time_ns);

  const bool rival_is_later = !mine->ref.id.empty() && IdOrder()(mine->ref.id, rival->ref.id);
  const int64_t my_rounding = judge.rounding_ns(mine->time_ns);
  const bool surely =
      mine->time_ns + my_rounding <= lineage::threshold_for(rule, rival_least, !rival_is_later);
  const bool perhaps =
      mine->time_ns - my_rounding <= lineage::threshold_for(rule, rival_most, !rival_is_later);
  if (surely == perhaps) standing.ahead = surely;
}

std::optional<lineage::Node> fastest_unsubmitted(const Workspace& workspace, lineage::Store& store,
                                                 const std::string& problem) {
  constexpr size_t most_candidates = 1000;
  const auto best = plain_best(workspace, store, problem);
  if (!best) return std::nullopt;
  for (const auto id : ranked_nodes(store, best->setting.id, most_candidates))
    if (auto node = load_node(store, id, best->setting.id); !node.remote) return node;
  return std::nullopt;
}

lineage::Node node_to_estimate(const Workspace& workspace, lineage::Store& store,
                               const StandingRequest& request, const std::string& problem) {
  auto node = load_node(store, stored_node(workspace, request.spec, request.source));
  if (node.problem != problem) throw InputError("{} is for {}, not {}", request.spec, node.problem, problem);
  if (!node.is_cleared() || !node.time_ns)
    throw InputError("{0} has no accepted run here; run `pond judge {0}`", request.spec);
  return node;
}

}  // namespace

Standing standing_on(const Workspace& workspace, const StandingRequest& request) {
  auto store = read_store(workspace);
  Standing standing{problem_name(workspace, store, request.problem)};
  const Profile profile = online_profile(workspace, store, request.source.profile, request.problem);
  const lineage::Board board = board_for(store, profile, standing.problem, request.site);
  standing.account =
      request.account.empty() ? logged_in_account(board, profile, request.needs_account) : request.account;
  for (const auto& entry : accepted_entries(store, board, profile.threshold))
    if (auto& best =
            !standing.account.empty() && entry.author == standing.account ? standing.mine : standing.rival;
        !best)
      best = entry;
  const remote::JudgeKind& judge = remote::judge_kind(board.place.judge);
  apply_ranking_rule(standing, profile.threshold, judge);
  const auto spike_free = [&](const std::optional<lineage::Entry>& entry) {
    return entry ? without_spikes(online_cases_of(store, entry->node, entry->ref), judge.spikes)
                 : std::nullopt;
  };
  standing.mine_without_spikes = spike_free(standing.mine);
  standing.rival_without_spikes = spike_free(standing.rival);
  standing.floor = floor_of_problem(workspace, store, standing.problem);

  standing.local = request.spec.empty() ? fastest_unsubmitted(workspace, store, standing.problem)
                                        : node_to_estimate(workspace, store, request, standing.problem);
  if (standing.local) standing.estimate = estimate_online_time(store, board, *standing.local, judge.spikes);

  const auto problem = problem_if_present(workspace, request.problem);
  if (const std::string version = site_tests(store, board);
      problem && !problem->tests_version.empty() && !version.empty())
    standing.same_tests = problem->tests_version == version;
  return standing;
}

OnlineRanking rank_online(const Workspace& workspace, lineage::Store& store, const std::string& problem,
                          const std::string& profile, size_t limit) {
  const Profile chosen = online_profile(workspace, store, profile, problem);
  OnlineRanking ranking{board_for(store, chosen, problem, "")};
  std::set<lineage::NodeId> seen;
  for (const auto& entry : accepted_entries(store, ranking.board, chosen.threshold)) {
    if (ranking.nodes.size() == limit) break;
    if (!seen.insert(entry.node).second) continue;
    lineage::Node& node = ranking.nodes.emplace_back(load_node(store, entry.node));
    if (may_be_same(node.remote->ref, entry.ref)) continue;
    for (const auto& submission : submissions_of(store, entry.node))
      if (may_be_same(submission.ref, entry.ref)) node.remote = submission;
    node.remote_change.reset();
  }
  return ranking;
}

}  // namespace pond
