#include "history/current.hpp"

#include <algorithm>
#include <tuple>

#include "history/best.hpp"
#include "history/nodes.hpp"
#include "judge_sim/run/machine.hpp"
#include "lineage/runs.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/jury_headers.hpp"
#include "workspace/snapshot.hpp"

namespace pond {
namespace {

std::optional<std::string> location_of(const Workspace& workspace, lineage::Store& store,
                                       std::optional<lineage::NodeId> node) {
  return node ? key_of(store, *node).location(workspace) : std::nullopt;
}

std::string present_tests(const Workspace& workspace, Problem problem, const SourceOptions& options) {
  add_include_folders(problem, options.named_folders(workspace));  // its checker may include a header from -I
  return tests_digest(workspace, problem);
}

}  // namespace

bool names_best(std::string_view name) { return lower(name) == "@best"; }

std::optional<lineage::StoredSetting> current_setting(const Workspace& workspace, lineage::Store& store,
                                                      const std::string& name,
                                                      const std::optional<Problem>& problem,
                                                      std::string tests, const SourceOptions& options) {
  auto settings = settings_of(store, name);
  if (settings.empty()) return std::nullopt;
  const Profile profile = workspace.choose_profile(options.profile, problem);
  if (problem && tests.empty()) tests = present_tests(workspace, *problem, options);
  std::erase_if(settings, [&](const Setting& setting) {
    if (problem && setting.tests != tests) return true;
    if (!options.language.empty() && lower(setting.language) != lower(options.language)) return true;
    if (setting.profile != profile.name)
      return !options.profile.empty() ||
             (problem && problem->objective.value_or(setting.objective) != setting.objective);
    return problem && (!setting.has_profile_of(profile_setting(profile, setting.language)) ||
                       setting.objective != objective_of(*problem, profile));
  });
  if (settings.empty()) return std::nullopt;
  const std::string machine = machine_name();
  return *std::ranges::min_element(settings, {}, [&](const Setting& setting) {
    return std::tuple(setting.profile != profile.name, setting.machine != machine,
                      setting.language != profile.default_language);
  });
}

CurrentBest current_best(const Workspace& workspace, lineage::Store& store,
                         const std::optional<Problem>& problem, const SourceOptions& options) {
  const auto last = last_judged_node(store);
  if (!last) throw InputError("there is no @best yet; `pond judge` or `pond try` a source first");
  const std::string name = (problem ? key_of(workspace, store, *problem) : key_of(store, *last)).name;
  const auto setting = current_setting(workspace, store, name, problem, "", options);
  if (const auto node = setting ? best_node(store, setting->id) : std::nullopt) return {*node, *setting};
  if (!setting && options.profile.empty() && options.language.empty() && !settings_of(store, name).empty())
    throw InputError(
        "{0} has no @best, since its tests, limits, driver, checker, objective or profile have changed; "
        "`pond best {0}` lists the nodes to judge again",
        name);
  throw InputError("{} has no @best: no node is accepted in its current setting", name);
}

std::optional<CurrentBest> plain_best(const Workspace& workspace, lineage::Store& store,
                                      const std::string& name) {
  if (settings_of(store, name).empty()) return std::nullopt;
  try {
    const auto setting = current_setting(workspace, store, name, stored_problem(workspace, store, name));
    if (const auto node = setting ? best_node(store, setting->id) : std::nullopt)
      return CurrentBest{*node, *setting};
  } catch (const InputError& error) {  // such as a profile that is gone; the history can be read all the same
    log::debug("{}", error.what());
  }
  return std::nullopt;
}

std::optional<std::string> last_problem(const Workspace& workspace, lineage::Store& store) {
  return location_of(workspace, store, last_judged_node(store));
}

std::optional<std::string> last_problem_of(const Workspace& workspace, const fs::path& file) {
  if (!fs::exists(workspace.store_file())) return std::nullopt;
  auto store = read_store(workspace);
  const std::string kernel = kernel_name(workspace, fs::weakly_canonical(fs::absolute(file)));
  return location_of(workspace, store, last_judged_node(store, kernel));
}

}  // namespace pond
