#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/history/browse.hpp"

namespace pond {
namespace {

std::string hits_text(const std::vector<SearchHit>& hits) {
  Table table({"Node", "Problem", "Submission", "In", "Text"});
  for (const auto& [match, node] : hits)
    table.add({{node_name(node.id), Style::bold},
               node.problem,
               node.remote ? format_ref(node.remote->ref) : "",
               to_string(match.kind),
               match.excerpt});
  return table.render();
}

Json hit_json(const SearchHit& hit) {
  return node_json(hit.node).set(
      "match", Json::object({{"kind", to_string(hit.match.kind)}, {"text", hit.match.excerpt}}));
}

class SearchCommand : public Command {
 public:
  void declare(Options& options) override {
    options.arguments("TEXT", words_, "A phrase, or any part of a word, in any letter case");
    options.text("-p,--problem", "PROBLEM", problem_, "Only this problem's nodes");
    page_.declare(options);
  }

  Outcome run(Workspace& workspace) override {
    auto [hits, has_more] = search_nodes(workspace, join(words_, " "), problem_, page_.limit());
    if (hits.empty()) log::info("no note, message or comment holds that text");
    if (has_more && !page_.was_set())
      log::info("these are the first {}; -n or --all lists more", hits.size());
    return present(std::move(hits), hits_text, [](const auto& all) { return Json::array(all, hit_json); });
  }

 private:
  std::vector<std::string> words_;
  std::string problem_;
  PageOptions page_{40};
};

const Registration<SearchCommand> search_registration(
    {"search", Group::history, "Find nodes by their notes, messages and source comments",
     "pond search prefetch"});

}  // namespace
}  // namespace pond
