#include "cli/print/log.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "workflow/history/browse.hpp"

namespace pond {
namespace {

class LogCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("PROBLEM", request_.problem, "Only this problem's nodes");
    options.text("--ancestors", "SRC", request_.ancestors_of, "Only this node and what it descends from");
    options.text("--descendants", "SRC", request_.descendants_of, "Only this node and what descends from it");
    options.text("--author", "ACCOUNT", request_.author, "Only this user's or account's nodes");
    options.text("--verdict", "VERDICT", request_.verdict,
                 "Only nodes with this verdict, here or online: AC, WA, ...");
    options.text("--tag", "TAG", request_.tag, "Only the node with this tag");
    page_.declare(options);
    options.flag("--dot", dot_, "Print the whole graph for Graphviz");
    options.flag("--csv", csv_, "Print every node as CSV");
  }

  Outcome run(Workspace& workspace) override {
    if (dot_ && csv_) throw InputError("choose one of --dot and --csv");
    const size_t limit = (dot_ || csv_) && !page_.was_set() ? PageOptions::unlimited : page_.limit();
    auto [nodes, has_more] = list_nodes(workspace, request_, limit);
    if (nodes.empty()) log::info("no nodes to list; `pond judge`, `pond import` and `pond pull` record them");
    if (has_more && !page_.was_set()) log::info("these are the newest {}; -n or --all lists more", limit);
    const auto as_text = dot_ ? log_dot : log_graph;
    return present(std::move(nodes), csv_ ? log_csv : as_text, nodes_json);
  }

 private:
  LogRequest request_;
  PageOptions page_{40};
  bool dot_ = false;
  bool csv_ = false;
};

const Registration<LogCommand> log_registration({"log", Group::history, "Draw the lineage, newest first",
                                                 "pond log mmmf4k --ancestors @12"});

}  // namespace
}  // namespace pond
