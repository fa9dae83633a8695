#include "history/clearance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "history/nodes.hpp"
#include "lineage/refutations.hpp"
#include "lineage/runs.hpp"
#include "workspace/snapshot.hpp"

namespace pond {

std::optional<std::string> objection_to_submitting(const Workspace& workspace, const Source& source) {
  auto store = read_store(workspace);
  const auto node = find_node(workspace, store, source);
  if (const auto test = node ? refuting_case(store, *node, source.profile.name) : std::nullopt)
    return fmt::format("its code fails the saved case {}", *test);
  auto runs = node ? runs_of(store, *node) : std::vector<lineage::Run>();
  std::erase_if(runs, [](const lineage::Run& run) { return !run.official && !run.cut_short; });
  if (runs.empty()) return "it has no run of all the judged cases under the problem's own limits";

  std::erase_if(runs, [&](const lineage::Run& run) {
    return run.setting.profile != source.profile.name || run.setting.language != source.language;
  });
  if (runs.empty())
    return fmt::format("it has no run as {} under the profile {}", source.language, source.profile.name);

  const Setting present = profile_setting(source.profile, source.language);
  std::erase_if(runs, [&](const lineage::Run& run) { return !run.setting.has_profile_of(present); });
  if (runs.empty())
    return fmt::format("the flags, run model or CPU of the profile {} have changed since its last run",
                       source.profile.name);

  if (source.problem) {
    const std::string tests = tests_digest(workspace, *source.problem);
    std::erase_if(runs, [&](const lineage::Run& run) { return run.setting.tests != tests; });
    if (runs.empty()) return "the problem's tests, limits, driver or checker have changed since its last run";
  }

  const lineage::Run& last = runs.front();
  if (last.verdict != Verdict::accepted) return fmt::format("its last run got {}", to_string(last.verdict));
  return std::nullopt;
}

}  // namespace pond
