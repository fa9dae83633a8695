#include "workflow/recall.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "judge_sim/run/machine.hpp"
#include "lineage/decisions.hpp"
#include "lineage/graph.hpp"
#include "lineage/runs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workflow/setting.hpp"

namespace pond {
namespace {

std::optional<std::string> present_problem_of(const Workspace& workspace, lineage::Store& store,
                                              std::optional<lineage::NodeId> node) {
  if (!node) return std::nullopt;
  const auto source = source_of(store, *node).value();
  std::string location = stored_location(workspace, source.problem, source.folder);
  if (!workspace.has_problem(location)) return std::nullopt;
  return location;
}

}  // namespace

CurrentBest current_best(const Workspace& workspace, lineage::Store& store,
                         const std::optional<Problem>& problem, const Profile& profile,
                         const SourceOptions& options) {
  const auto last = last_judged_node(store);
  if (!last) throw InputError("there is no @best yet; `pond judge` or `pond try` a source first");
  const std::string name =
      problem ? stored_name(workspace, store, *problem) : source_of(store, *last)->problem;
  auto settings = settings_of(store, name);
  if (problem && !settings.empty()) {
    const std::string tests = tests_digest(workspace, *problem);
    std::erase_if(settings, [&](const auto& setting) { return !setting.holds_for(tests); });
    if (settings.empty())
      throw InputError(
          "{0} has no @best, since its tests, limits, driver or checker have changed; "
          "`pond best {0}` lists the nodes to judge again",
          name);
  }
  std::erase_if(settings, [&](const lineage::StoredSetting& setting) {
    if (setting.profile == profile.name && !setting.has_flags(setting_flags(profile, setting.language)))
      return true;
    return (!options.profile.empty() && setting.profile != profile.name) ||
           (!options.language.empty() && lower(setting.language) != lower(options.language));
  });
  const std::string machine = machine_name();
  const auto current = std::ranges::min_element(settings, {}, [&](const Setting& setting) {
    return std::tuple(setting.profile != profile.name, setting.machine != machine,
                      setting.language != profile.default_language);
  });
  if (current != settings.end())
    if (const auto node = best_node(store, current->id)) return {*node, current->profile, current->language};
  throw InputError("{} has no @best: no node is accepted in its current setting", name);
}

std::optional<std::string> last_problem(const Workspace& workspace, lineage::Store& store) {
  return present_problem_of(workspace, store, last_judged_node(store));
}

std::optional<std::string> last_problem_of(const Workspace& workspace, const fs::path& file) {
  if (!fs::exists(workspace.store_file())) return std::nullopt;
  auto store = read_store(workspace);
  const std::string kernel = kernel_name(workspace, fs::weakly_canonical(fs::absolute(file)));
  return present_problem_of(workspace, store, last_judged_node(store, kernel));
}

std::vector<std::string> recall_before_judging(const Workspace& workspace, const Source& source,
                                               const std::vector<Source>& parents) {
  auto store = read_store(workspace);
  refuse_cycles(workspace, store, source, parents);
  return lineage::last_failed_cases(store, stored_name(workspace, store, source.problem.value()),
                                    kernel_name(workspace, source.kernel));
}

std::optional<std::string> objection_to_submitting(const Workspace& workspace, const Source& source) {
  auto store = read_store(workspace);
  const auto node = find_node(workspace, store, source);
  auto runs = node ? runs_of(store, *node) : std::vector<lineage::Run>();
  std::erase_if(runs, [](const lineage::Run& run) { return !run.official && !run.cut_short; });
  if (runs.empty()) return "it has no run of all the judged cases under the problem's own limits";

  std::erase_if(runs, [&](const lineage::Run& run) {
    return run.setting.profile != source.profile.name || run.setting.language != source.language;
  });
  if (runs.empty())
    return fmt::format("it has no run as {} under the profile {}", source.language, source.profile.name);

  const std::string flags = setting_flags(source.profile, source.language);
  std::erase_if(runs, [&](const lineage::Run& run) { return !run.setting.has_flags(flags); });
  if (runs.empty())
    return fmt::format("the flags of the profile {} have changed since its last run", source.profile.name);

  if (source.problem) {
    const std::string tests = tests_digest(workspace, *source.problem);
    std::erase_if(runs, [&](const lineage::Run& run) { return !run.setting.holds_for(tests); });
    if (runs.empty()) return "the problem's tests, limits, driver or checker have changed since its last run";
  }

  const lineage::Run& last = runs.front();
  if (last.verdict != Verdict::accepted) return fmt::format("its last run got {}", to_string(last.verdict));
  if (last.relies_on_linux) return "its last run relied on what Linux offers and the judge's system lacks";
  return std::nullopt;
}

}  // namespace pond
