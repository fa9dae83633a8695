#include "workflow/history/ranking.hpp"

#include <algorithm>

#include "history/best.hpp"
#include "history/current.hpp"
#include "history/naming.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workspace/snapshot.hpp"

namespace pond {
namespace {

using Settings = std::vector<lineage::StoredSetting>;

// Keeps those whose field is `wanted`; if there are none and a part will do, those whose field holds it.
void narrow(Settings& settings, std::string Setting::* field, const std::string& wanted, bool part_will_do) {
  if (wanted.empty()) return;
  const auto is_whole = [&](const Setting& setting) { return lower(setting.*field) == lower(wanted); };
  const bool by_part = part_will_do && std::ranges::none_of(settings, is_whole);
  std::erase_if(settings, [&](const Setting& setting) {
    return by_part ? lower(setting.*field).find(lower(wanted)) == std::string::npos : !is_whole(setting);
  });
}

Settings matching_settings(const Settings& all, const RankRequest& request) {
  Settings settings = all;
  narrow(settings, &Setting::machine, request.machine, true);
  narrow(settings, &Setting::profile, request.profile, false);
  narrow(settings, &Setting::compiler, request.compiler, true);
  narrow(settings, &Setting::language, request.language, false);
  if (!settings.empty() || (request.machine + request.profile + request.compiler + request.language).empty())
    return settings;
  std::vector<std::string> names;
  for (const auto& setting : all)
    if (auto name = "'" + to_string(setting) + "'"; std::ranges::count(names, name) == 0)
      names.push_back(name);
  throw InputError("no run matches that machine, profile, compiler and language; there are runs on: {}",
                   names.empty() ? "none" : join(names, "; "));
}

// The current setting if it matches; or else, of those that do, one with the same tests.
void choose_setting(const Workspace& workspace, lineage::Store& store, const Settings& matching,
                    Ranking& ranking) {
  const auto problem = stored_problem(workspace, store, ranking.problem);
  const std::string tests = problem ? tests_digest(workspace, *problem) : "";
  const auto current = current_setting(workspace, store, ranking.problem, problem, tests);
  auto chosen =
      current ? std::ranges::find(matching, current->id, &lineage::StoredSetting::id) : matching.end();
  ranking.is_current = chosen != matching.end();
  if (!ranking.is_current)
    chosen = std::ranges::find_if(matching,
                                  [&](const Setting& setting) { return !problem || setting.tests == tests; });
  ranking.tests_changed = !current || chosen == matching.end();
  ranking.setting = chosen == matching.end() ? matching.front() : *chosen;
}

void rank_locally(lineage::Store& store, const Settings& all, size_t limit, Ranking& ranking) {
  const lineage::StoredSetting& chosen = *ranking.setting;
  for (const auto& other : all)
    if (other.tests == chosen.tests && to_string(other) != to_string(chosen)) ranking.others.push_back(other);
  store.read([&] {
    for (const auto id : ranked_nodes(store, chosen.id, limit))
      ranking.nodes.push_back(load_node(store, id, chosen.id));
    if (ranking.nodes.empty()) return;
    lineage::Node& best = ranking.nodes.front();
    best.is_best = ranking.is_current;
    if (!ranking.tests_changed) ranking.contender = unmet_contender(store, chosen.id, best.id);
  });
}

}  // namespace

Ranking rank_nodes(const Workspace& workspace, const RankRequest& request, size_t limit) {
  if (request.online && !(request.machine + request.compiler + request.language).empty())
    throw InputError("--online takes no --machine, --compiler or --lang");
  auto store = read_store(workspace);
  Ranking ranking{problem_name(workspace, store, request.problem)};
  ranking.judges = accepting_judges(store, ranking.problem);
  if (request.online && !request.profile.empty())
    ranking.judges = {
        std::string(remote::judge_kind(workspace.find_profile(request.profile).site.judge).name)};
  const Settings all = settings_of(store, ranking.problem);
  const Settings matching = request.online ? Settings() : matching_settings(all, request);
  if (!matching.empty()) {
    choose_setting(workspace, store, matching, ranking);
    rank_locally(store, all, limit, ranking);
  } else if (!ranking.judges.empty()) {
    ranking.nodes = fastest_online(store, ranking.problem, ranking.judges[0], limit);
  }
  return ranking;
}

}  // namespace pond
