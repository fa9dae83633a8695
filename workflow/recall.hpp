// What the store remembers for the daily loop. Nothing here makes a store.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflow/record.hpp"
#include "workflow/resolve.hpp"

namespace pond {

struct CurrentBest {
  lineage::NodeId node = 0;
  std::string profile;  // of the setting in which it is the best
  std::string language;
};

// What "@best" stands for. Only settings with the present tests count, and with the profile and the language
// that `options` name. Among those, the one that `pond judge` would use is taken, or else the one used last.
// Without a problem, it is the one used last. If nothing is accepted there, that is an InputError.
CurrentBest current_best(const Workspace& workspace, lineage::Store& store,
                         const std::optional<Problem>& problem, const Profile& profile,
                         const SourceOptions& options);

// The id or folder of the problem that was used last, if that is still there.
std::optional<std::string> last_problem(const Workspace& workspace, lineage::Store& store);
// The id or folder of the problem that the file was last judged on, if that is still there.
std::optional<std::string> last_problem_of(const Workspace& workspace, const fs::path& file);

// The one read before a source is judged. It gives the cases that failed in the last run of the source's file
// on its problem, and throws what record_run would throw for an unusable store or for parents that make a
// cycle.
std::vector<std::string> recall_before_judging(const Workspace& workspace, const Source& source,
                                               const std::vector<Source>& parents = {});

// Why the source may not be submitted, or nothing if it is cleared: its last official run of the present
// tests, under the source's profile and language, must be accepted and must not rely on Linux. Any machine
// will do.
std::optional<std::string> objection_to_submitting(const Workspace& workspace, const Source& source);

}  // namespace pond
