#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/cpu.hpp"
#include "cli/print/nodes.hpp"
#include "workflow/measure/climb/page.hpp"
#include "workspace/task.hpp"

namespace pond {
namespace {

Json brief_json(const Brief& brief) {
  const auto gain_json = [](const Brief::Gain& gain) {
    return with_change(Json::object({{"node", gain.node}, {"against", gain.over}, {"message", gain.message}}),
                       gain.change);
  };
  const auto dead_end_json = [](const lineage::Note& note) {
    return Json::object({{"node", note.node}, {"message", note.text}, {"figure", note.figure}});
  };
  const Problem& problem = brief.problem;
  return Json::object(
      {{"problem", problem.id},
       {"statement", brief.statement ? Json(display_path(*brief.statement)) : Json()},
       {"signature", brief.signature.empty() ? Json() : Json(brief.signature)},
       {"time_limit_ns", problem.time_limit_rule ? Json() : Json(problem.limits.time_ns)},
       {"memory_limit_kb", problem.limits.memory_bytes / 1024},
       {"profile", brief.profile.name},
       {"language", brief.language},
       {"flags", compiler_flags(brief.profile, brief.language)},
       {"cpu", cpu_json(brief.profile.cpu)},
       {"headers", Json::array(brief.headers, [](const Brief::Header& header) { return Json(header.name); })},
       {"best", brief.best ? node_json(*brief.best).set("files", Json::array(brief.best_files, display_path))
                           : Json()},
       {"floor_ns", brief.floor_ns},
       {"threshold_ns", brief.rival ? Json(brief.rival->threshold_ns) : Json()},
       {"findings", brief.findings},
       {"gains", Json::array(brief.gains, gain_json)},
       {"dead_ends", Json::array(brief.dead_ends, dead_end_json)}});
}

class BriefCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", name_, "A problem, or a source that has one");
    declare_flags(options, options_);
  }

  Outcome run(Workspace& workspace) override {
    return present(
        brief_on(workspace, name_, options_), [](const Brief& brief) { return brief_page(brief); },
        brief_json);
  }

 private:
  std::string name_;
  SourceOptions options_;
};

const Registration<BriefCommand> brief_registration(
    {"brief", Group::measure, "Print one page with all that the next editor needs to know",
     "pond brief many_aplusb"});

}  // namespace
}  // namespace pond
