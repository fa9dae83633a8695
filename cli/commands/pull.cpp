#include "workflow/online/pull.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"

namespace pond {
namespace {

class PullCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument(
        "WHAT", request_.what,
        "duck:ID or yosupo:ID for one submission; a PROBLEM for its board and your own submissions");
    options.flag("--ancestors", request_.ancestors,
                 "Also fetch what the submission cites, and what that cites");
    options.integer("-n,--limit", request_.most_ancestors, 1, 1000,
                    "Fetch this many ancestors at most (20 by default)");
    options.flag("--board-only", request_.board_only, "Fetch only the board's figures, and no sources");
    options.text("-u,--user", "ACCOUNT", request_.account,
                 "Whose submissions to fetch, in place of the logged-in account");
    options.text("-p,--problem", "PROBLEM", request_.problem,
                 "File the submission under this problem, not the site's");
    options.text("--profile", "NAME", request_.profile, "The judge");
    declare_flags(options, request_.site);
  }

  Outcome run(Workspace& workspace) override {
    return present(
        pull(workspace, request_), [](const Pulled& pulled) { return node_table(pulled.nodes); },
        [](const Pulled& pulled) {
          return Json::object({{"node", pulled.node}, {"nodes", nodes_json(pulled.nodes)}});
        });
  }

 private:
  PullRequest request_;
};

const Registration<PullCommand> pull_registration(
    {"pull", Group::online, "Fetch submissions into the lineage; their code is never run",
     "pond pull duck:121767 --ancestors"});

}  // namespace
}  // namespace pond
