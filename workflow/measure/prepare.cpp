#include "workflow/measure/prepare.hpp"

#include "workflow/measure/jury_solutions.hpp"
#include "workspace/snapshot.hpp"

namespace pond {

void prepare(const Workspace& workspace, Source& source, const Conditions& conditions,
             const RunnerChoice& where) {
  conditions.apply(source, where.is_here());
  keep_snapshot(workspace, source);
  if (!source.problem->time_limit_rule) return;
  source.problem = with_time_limit(workspace, *source.problem);
  source.setting.derived_limit_ns = source.problem->limits.time_ns;
}

}  // namespace pond
