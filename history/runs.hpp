// Filing what was found out about a source, and recalling it. Each source here must have a problem.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/nodes.hpp"
#include "model/result.hpp"

namespace pond {

struct Recorded {
  lineage::NodeId node = 0;
  std::vector<std::string> notices;  // such as that this code is a dead end
};

// The run is filed under the setting that the result carries. `parents` are as for node_with_parents.
Recorded record_run(const Workspace& workspace, const Source& source, const JudgeResult& result,
                    const std::vector<Source>& parents = {}, std::string_view message = "");

// As record_run, for a source whose own earlier run stands.
Recorded record_visit(const Workspace& workspace, const Source& source, const std::vector<Source>& parents,
                      std::string_view message);

// Notes that the source fails this saved case, which ends its rank and its clearance.
void record_refutation(const Workspace& workspace, const Source& source, const std::string& test);

// The one read before a source is judged. It gives the cases that failed in the last run of the source's file
// on its problem, and throws what record_run would throw for an unusable store or for parents that make a
// cycle.
std::vector<std::string> cases_that_failed_last(const Workspace& workspace, const Source& source,
                                                const std::vector<Source>& parents = {});

// The cases of the run by which the source counts in the setting, or none. Their times are the medians of all
// runs.
std::vector<CaseResult> known_cases(const Workspace& workspace, const Source& source, const Setting& setting);

// A run that spares a source its own: it is of a node with the same code that counts in the setting, and it
// took in every case that the source's problem has now.
struct TwinRun {
  lineage::NodeId node = 0;
  bool is_own = false;  // that node is the source's
  JudgeResult result;
};

// With no machine code given, a twin differs from the source in nothing but comments and indentation.
std::optional<TwinRun> twin_run(const Workspace& workspace, const Source& source, const Setting& setting,
                                const std::string& code_sha256 = "");

}  // namespace pond
