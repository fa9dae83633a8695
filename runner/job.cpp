#include "runner/job.hpp"

#include <algorithm>

namespace pond {

void Job::add(const Source& source) {
  sources.push_back(source);
  if (source.variant.empty() || source.node) return;
  for (const auto& feature : problem_of(source).find_variant(source.variant).needs)
    if (std::ranges::count(needs, feature) == 0) needs.push_back(feature);
}

Job job_for(const Workspace& workspace, Task task, const Source& source) {
  Job job{task, {problem_of(source), source.profile, workspace.solution_folders()}};
  job.context.problem.variants.clear();  // no job needs these, or their files
  job.context.problem.solutions.clear();
  job.setting = source.setting;
  job.add(source);
  return job;
}

}  // namespace pond
