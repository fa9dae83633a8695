#include "history/best.hpp"
#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"
#include "support/log.hpp"
#include "workflow/history/ranking.hpp"

namespace pond {
namespace {

std::string ranking_title(const Ranking& ranking) {
  if (ranking.setting) return fmt::format("{} on {}", ranking.problem, to_string(*ranking.setting));
  return ranking.problem + (ranking.judges.empty() ? "" : " on the online judge " + ranking.judges[0]);
}

std::string ranking_text(const Ranking& ranking) {
  if (ranking.nodes.empty()) return "";
  std::vector<std::string> ranks(ranking.nodes.size());
  for (size_t i = 0; i < ranks.size(); ++i) ranks[i] = fmt::format("{}.", i + 1);
  return styled(ranking_title(ranking), Style::notice) + "\n" + node_table(ranking.nodes, ranks);
}

void remark_on(const Ranking& ranking) {
  if (ranking.nodes.empty()) log::info("no accepted node to rank for {}", ranking_title(ranking));
  if (ranking.tests_changed)
    log::warning(
        "the tests, limits, driver, checker, objective or profile of {} have changed since these runs; judge "
        "the nodes again",
        ranking.problem);
  if (ranking.contender) log::info("{}", contender_notice(*ranking.contender, ranking.nodes[0].id));
  for (const auto& other : ranking.others)
    log::info("--machine, --profile, --compiler and --lang select other times, such as those on {}",
              to_string(other));
  if (ranking.setting && !ranking.judges.empty()) log::info("--online ranks the judge's times");
  if (!ranking.setting && ranking.judges.size() > 1)
    log::info("--online with --profile ranks the times of another judge, such as {}", ranking.judges[1]);
}

class BestCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("PROBLEM", request_.problem, "By id or by folder");
    options.flag("--online", request_.online, "Rank by the online judge's times");
    options.text("--machine", "TEXT", request_.machine, "Rank the machine with this in its name");
    options.text("--profile", "NAME", request_.profile, "Rank the runs under this profile");
    options.text("--compiler", "TEXT", request_.compiler, "Rank the compiler with this in its name");
    options.text("--lang", "LANG", request_.language, "Rank the runs in this language");
    page_.declare(options);
  }

  Outcome run(Workspace& workspace) override {
    Ranking ranking = rank_nodes(workspace, request_, page_.limit());
    remark_on(ranking);
    return present(std::move(ranking), ranking_text,
                   [](const Ranking& all) { return nodes_json(all.nodes); });
  }

 private:
  RankRequest request_;
  PageOptions page_{10};
};

const Registration<BestCommand> best_registration({"best", Group::history,
                                                   "Rank the accepted nodes of one setting, or online",
                                                   "pond best mmmf4k -n 5"});

}  // namespace
}  // namespace pond
