#include "workflow/online/standing.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"
#include "cli/print/spikes.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

// To the nanosecond, since a threshold is missed by one.
std::string exact_time(int64_t nanoseconds) {
  if (nanoseconds < 1'000'000) return format_time(nanoseconds);
  return fmt::format("{}.{:06} ms", nanoseconds / 1'000'000, nanoseconds % 1'000'000);
}

std::vector<Cell> entry_row(const char* title, const std::optional<lineage::Entry>& entry) {
  if (!entry) return {{title, Style::bold}, "none", "`pond pull PROBLEM` fetches the board"};
  return {{title, Style::bold},
          exact_time(entry->time_ns),
          fmt::format("{} {}by {}{}", node_name(entry->node),
                      !entry->ref.id.empty() ? format_ref(entry->ref) + " " : "",
                      entry->author.empty() ? "an unknown account" : entry->author,
                      entry->outdated ? ", on older tests" : "")};
}

std::vector<Cell> estimate_row(const Standing& standing) {
  const auto& estimate = standing.estimate;
  if (!estimate.time_ns)
    return {
        {"Estimate", Style::bold},
        "none",
        fmt::format("too little data: it takes {} other nodes timed both here and online, and there are {}",
                    lineage::Estimate::fewest_pairs, estimate.pairs)};
  std::string text = fmt::format("{} to {}, modelled on {} nodes", format_time(estimate.low_ns),
                                 format_time(estimate.high_ns), estimate.pairs);
  if (const auto threshold = standing.threshold_ns) {
    if (estimate.high_ns <= threshold)
      text += "; the whole range passes the threshold";
    else
      text += estimate.low_ns <= threshold ? "; it may pass the threshold"
                                           : "; the whole range misses the threshold";
  }
  return {{"Estimate", Style::bold}, format_time(estimate.time_ns), text};
}

std::vector<Cell> threshold_row(const Standing& standing) {
  std::string text = "for a new submission to rank above the rival";
  if (standing.rival_rounding_ns > 0)
    text += fmt::format(", whose time is rounded by up to {}", format_time(standing.rival_rounding_ns));
  return {{"Threshold", Style::bold}, exact_time(*standing.threshold_ns), text};
}

std::vector<Cell> gap_row(const Standing& standing) {
  const bool ahead = standing.ahead.value_or(false);
  std::string text = fmt::format("{:.3f}% of my best", standing.gap_percent.value_or(0));
  if (ahead) text += ", which already ranks above the rival";
  if (!standing.ahead) text += "; the site's rounded times cannot tell who is ahead";
  return {{"Gap", Style::bold}, {format_time(standing.gap_ns), ahead ? Style::good : Style::bad}, text};
}

void add_spike_row(Table& table, const std::optional<lineage::Entry>& entry,
                   const std::optional<SpikeFreeTime>& clean) {
  if (clean && clean->time_ns < entry->time_ns)
    table.add({"  without spikes", format_time(clean->time_ns), "an estimate: " + describe_spikes(*clean)});
}

std::vector<Cell> floor_row(const std::optional<lineage::StoredFloor>& floor) {
  if (!floor) return {{"Floor", Style::bold}, "none", "`pond inspect SRC` measures it"};
  return {{"Floor", Style::bold},
          format_time(floor->time_ns),
          fmt::format("the least that any program needs for the case {}, measured locally", floor->test)};
}

std::string standing_text(const Standing& standing) {
  Table table;
  table.add(entry_row("My best", standing.mine));
  add_spike_row(table, standing.mine, standing.mine_without_spikes);
  table.add(entry_row("Best rival", standing.rival));
  add_spike_row(table, standing.rival, standing.rival_without_spikes);
  if (standing.threshold_ns) table.add(threshold_row(standing));
  if (standing.gap_ns) table.add(gap_row(standing));
  if (standing.same_tests == false)
    table.add({{"Tests", Style::bold},
               {"differ", Style::bad},
               "the local tests are older than the site's, or else ahead of it; update your clone of the "
               "problems"});
  if (standing.local) {
    table.add({{"Local", Style::bold},
               format_time(standing.local->time_ns),
               node_name(standing.local->id) + " " + describe(*standing.local)});
    table.add(estimate_row(standing));
  }
  table.add(floor_row(standing.floor));
  return table.render();
}

Json standing_json(const Standing& standing) {
  const auto entry_json = [](const std::optional<lineage::Entry>& entry,
                             const std::optional<SpikeFreeTime>& clean) {
    if (!entry) return Json();
    return Json::object({{"node", entry->node},
                         {"ref", !entry->ref.id.empty() ? Json(format_ref(entry->ref)) : Json()},
                         {"author", entry->author},
                         {"time_ns", entry->time_ns},
                         {"without_spikes", spike_free_json(clean)},
                         {"outdated", entry->outdated}});
  };
  const auto& [pairs, time_ns, low_ns, high_ns] = standing.estimate;
  const auto& local = standing.local;
  return Json::object({{"problem", standing.problem},
                       {"account", standing.account},
                       {"best", entry_json(standing.mine, standing.mine_without_spikes)},
                       {"rival", entry_json(standing.rival, standing.rival_without_spikes)},
                       {"threshold_ns", standing.threshold_ns},
                       {"rival_rounding_ns", standing.rival_rounding_ns},
                       {"gap_ns", standing.gap_ns},
                       {"gap_percent", standing.gap_percent},
                       {"ahead", standing.ahead},
                       {"same_tests", standing.same_tests},
                       {"floor_ns", standing.floor ? Json(standing.floor->time_ns) : Json()},
                       {"floor_case", standing.floor ? Json(standing.floor->test) : Json()},
                       {"estimate", local ? Json::object({{"node", local->id},
                                                          {"local_time_ns", local->time_ns},
                                                          {"pairs", pairs},
                                                          {"time_ns", time_ns},
                                                          {"low_ns", low_ns},
                                                          {"high_ns", high_ns}})
                                          : Json()}});
}

class StandingCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("PROBLEM", request_.problem, "By id or by folder");
    options.optional_argument(
        "SRC", request_.spec,
        "The node whose online time to estimate; by default the fastest that is not submitted");
    options.text("-u,--user", "ACCOUNT", request_.account,
                 "Whose standing, in place of the logged-in account");
    options.text("--site", "URL", request_.site,
                 "The site to rank, in place of the one that was pulled from last");
    declare_flags(options, request_.source);
  }

  Outcome run(Workspace& workspace) override {
    return present(standing_on(workspace, request_), standing_text, standing_json);
  }

 private:
  StandingRequest request_;
};

const Registration<StandingCommand> standing_registration(
    {"standing", Group::online, "Show your best, the best rival, and the time that would pass it",
     "pond standing mmmf4k"});

}  // namespace
}  // namespace pond
