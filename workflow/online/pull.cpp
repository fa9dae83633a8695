#include "workflow/online/pull.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "history/nodes.hpp"
#include "history/online_problems.hpp"
#include "lineage/credit.hpp"
#include "lineage/standing.hpp"
#include "remote/judges.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

constexpr int64_t usual_ancestors = 20;

// True if the board would have this accepted entry, unless the site has rejudged it.
bool belongs_on_board(const lineage::Entry& entry, const std::vector<Submission>& board) {
  const auto own = std::ranges::find(board, entry.author, &Submission::author);
  if (own != board.end()) return entry.time_ns < own->result.time_ns;
  return board.size() < remote::OnlineJudge::board_size || entry.time_ns < board.back().result.time_ns;
}

class Puller {
 public:
  Puller(const Workspace& workspace, const Profile& profile, remote::OnlineJudge& judge)
      : workspace_(workspace), profile_(profile), judge_(judge) {}

  // `problem` is "" for the one that the site names.
  lineage::NodeId fetch(const std::string& id, const std::string& problem) {
    const std::string name = format_ref(judge_.ref(id));
    log::progress(fmt::format("fetching {}", name));
    const Submission submission = judge_.submission(id);
    if (problem.empty() && submission.problem.empty())
      throw InputError("the page of {} does not name its problem; name it with -p", name);
    if (!submission.final)
      log::warning("{} is still being judged ({}); pull it again for its result", name,
                   submission.result.verdict);
    return record({submission}, problem.empty() ? own_problem_id(profile_, submission.problem) : problem);
  }

  // Nearest first. Only the submissions that have to be fetched count towards `most`.
  void fetch_ancestors(lineage::NodeId start, int64_t most) {
    auto store = read_store(workspace_);
    std::deque<SubmissionRef> queue;
    std::set<std::string> seen;
    const auto queue_citations = [&](lineage::NodeId node) {
      for (const auto& cited : citations_of(store, node)) {
        if (!seen.insert(format_ref(cited.ref)).second) continue;
        if (cited.ref.judge == judge_.kind().name)
          queue.push_back(judge_.ref(cited.ref.id));
        else
          log::info("{0} is on another judge; `pond pull {0}` fetches it", format_ref(cited.ref));
      }
    };
    for (queue_citations(start); !queue.empty(); queue.pop_front()) {
      const SubmissionRef& ref = queue.front();
      if (is_complete(store, ref)) {
        queue_citations(*node_of_submission(store, ref));
      } else if (most-- == 0) {
        log::info("stopped at the limit, before {}; pull again for more ancestors", format_ref(ref));
        return;
      } else if (const auto node = fetch_if_there(ref.id, "")) {
        queue_citations(*node);
      }
    }
  }

  void fetch_problem(const std::string& problem, const std::string& account, bool board_only) {
    const std::string own_problem = place_of(problem).problem;
    // The store may know a problem by its path.
    const std::string site_problem = site_problem_id(profile_, fs::path(own_problem).filename());
    if (const std::string version = judge_.tests_version(site_problem); !version.empty()) {
      auto store = write_store(workspace_);
      set_site_tests(store, {judge_.ref(""), own_problem}, version);
    }
    auto rows = judge_.board(site_problem);
    if (rows.empty())
      log::info("nobody has an accepted entry for {} yet", problem);
    else
      record(rows, problem);

    auto store = read_store(workspace_);
    std::set<std::string, IdOrder> wanted;
    for (const auto& entry : accepted_entries(store, {judge_.ref(""), own_problem}, profile_.threshold))
      if (entry.listed && belongs_on_board(entry, rows)) wanted.insert(entry.ref.id);
    if (board_only) {
      for (const auto& id : wanted) fetch_if_there(id, problem);  // or they would keep their places here
      return;
    }
    if (account.empty())
      log::info("`pond login` or --user would fetch your own submissions too");
    else
      std::ranges::move(judge_.listed_after(site_problem, account, ""), std::back_inserter(rows));
    for (const auto& row : rows)
      if (!is_complete(store, row.ref) || (row.final && contradicts_store(store, row)))
        wanted.insert(row.ref.id);
    for (const auto& id : wanted) fetch_if_there(id, problem);
  }

  std::vector<lineage::Node> pulled() const {
    auto store = read_store(workspace_);
    std::vector<lineage::Node> nodes;
    std::set<lineage::NodeId> seen;
    for (const auto& ref : recorded_)
      if (const auto id = *node_of_submission(store, ref); seen.insert(id).second)
        nodes.push_back(load_node(store, id));
    return nodes;
  }

 private:
  // Loading a problem takes time, and a pull files many submissions under few problems.
  const lineage::SubmissionPlace& place_of(const std::string& problem) {
    const auto [place, added] = places_.try_emplace(problem);
    if (added) {
      place->second = place_of_submissions(workspace_, profile_, problem);
      place->second.sites.push_back(remote::links_of(judge_.kind(), judge_.site()));
    }
    return place->second;
  }

  // Returns the last one's node.
  lineage::NodeId record(const std::vector<Submission>& submissions, const std::string& problem) {
    const lineage::SubmissionPlace& place = place_of(problem);
    auto store = write_store(workspace_);
    lineage::NodeId node = 0;
    store.write([&] {
      for (const auto& submission : submissions) {
        node = record_submission(store, submission, place);
        recorded_.push_back(submission.ref);
      }
    });
    return node;
  }

  std::optional<lineage::NodeId> fetch_if_there(const std::string& id, const std::string& problem) {
    try {
      return fetch(id, problem);
    } catch (const remote::Missing& missing) {
      log::warning("{}", missing.what());
      return std::nullopt;
    }
  }

  const Workspace& workspace_;
  const Profile& profile_;
  remote::OnlineJudge& judge_;
  std::map<std::string, lineage::SubmissionPlace> places_;
  std::vector<SubmissionRef> recorded_;
};

}  // namespace

Pulled pull(const Workspace& workspace, const PullRequest& request) {
  const auto ref = remote::is_ref(request.what) ? std::optional(parse_ref(request.what)) : std::nullopt;
  if (ref ? request.board_only || !request.account.empty() : request.ancestors || !request.problem.empty())
    throw InputError("--ancestors and -p go with a submission; --board-only and --user go with a problem");
  if (request.most_ancestors && !request.ancestors)
    throw InputError("--limit counts ancestors; add --ancestors");
  // A store that cannot be used is refused before any request.
  auto store = read_store(workspace);
  const Profile profile = ref ? profile_for(workspace, request.profile, request.problem, ref->judge)
                              : online_profile(workspace, store, request.profile, request.what);
  const auto judge = judge_at(profile, request.site);
  if (const auto session = remote::load_session(judge->site())) judge->set_session(*session);

  Puller puller(workspace, profile, *judge);
  std::optional<lineage::NodeId> node;
  try {
    if (ref)
      node = puller.fetch(ref->id, request.problem);
    else
      puller.fetch_problem(request.what, request.account.empty() ? judge->session().account : request.account,
                           request.board_only);
    if (request.ancestors) puller.fetch_ancestors(*node, request.most_ancestors.value_or(usual_ancestors));
  } catch (const ToolError& error) {
    throw ToolError("{}\nYou can save a submission in a browser, and store it with `pond import FILE`.",
                    error.what());
  }
  return {node, puller.pulled()};
}

}  // namespace pond
