// What a command means when it is not told: the problem, and the setting whose best is "@best". Nothing here
// makes a store.
#pragma once

#include <optional>
#include <string>

#include "history/store.hpp"
#include "lineage/settings.hpp"
#include "workspace/source_options.hpp"

namespace pond {

bool names_best(std::string_view name);  // "@best", in any letter case

// Of the stored problem's settings, the one that a run would now be in, or the nearest to it. Only those
// count that have the present tests, objective and profile, and the profile and the language that `options`
// name. Among them, it is the one that `pond judge` would use, or else the one used last. `problem` is unset
// if its folder is gone. `tests` is its digest, if the caller has that.
std::optional<lineage::StoredSetting> current_setting(const Workspace& workspace, lineage::Store& store,
                                                      const std::string& name,
                                                      const std::optional<Problem>& problem,
                                                      std::string tests = "",
                                                      const SourceOptions& options = {});

struct CurrentBest {
  lineage::NodeId node = 0;
  lineage::StoredSetting setting;
};

// What "@best" stands for. Without a problem, it is the one used last. If nothing counts, that is an
// InputError.
CurrentBest current_best(const Workspace& workspace, lineage::Store& store,
                         const std::optional<Problem>& problem, const SourceOptions& options);

// The same for a problem of the store, without flags; unset if it has none.
std::optional<CurrentBest> plain_best(const Workspace& workspace, lineage::Store& store,
                                      const std::string& name);

// The id or folder of the problem that was used last, if that is still there.
std::optional<std::string> last_problem(const Workspace& workspace, lineage::Store& store);
// The id or folder of the problem that the file was last judged on, if that is still there.
std::optional<std::string> last_problem_of(const Workspace& workspace, const fs::path& file);

}  // namespace pond
