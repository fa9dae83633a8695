// Timing two sources against each other, and recording the result.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "history/resolve.hpp"
#include "judge_sim/comparer.hpp"
#include "lineage/experiments.hpp"
#include "runner/choice.hpp"
#include "workspace/conditions.hpp"

namespace pond {

// What `compare`, `tune` and `try` measure, and where.
struct Measuring {
  std::optional<int64_t> budget_ns;
  std::optional<Objective> objective;  // unset: the problem's, or else the profile's
  bool as_linked = false;
  RunnerChoice runner_choice;

  Objective objective_for(const Source& source) const;
  ComparePlan plan_for(const Source& source) const;
  std::unique_ptr<Runner> runner_in(const Workspace& workspace, int64_t default_budget_ns) const;
};

struct ComparedSources {
  std::array<std::string, 2> labels;
  std::array<lineage::NodeId, 2> nodes{};
  Setting setting;
  Objective objective = Objective::max;
  bool as_linked = false;
  Compared compared;
};

// Times B, which is prepared, against A on the same problem. It stores nothing. After Ctrl-C it returns what
// was measured until then, marked as interrupted.
ComparedSources time_sources(const Workspace& workspace, Runner& runner, const Source& a, const Source& b,
                             const ComparePlan& plan, const KnownCases& known = {});

// Gives both sources their nodes, and returns the comparison as the store takes it. Under `official`
// conditions a source that failed loses its rank, as after any run.
lineage::Comparison file_sources(const Workspace& workspace, const Source& a, const Source& b, bool official,
                                 ComparedSources& result);

struct CompareRequest {
  std::array<std::string, 2> specs;
  SourceOptions source;
  Conditions conditions;
  Measuring measuring;
  bool unchecked = false;  // the outputs may be wrong, so the comparison is not stored
};

ComparedSources compare_sources(const Workspace& workspace, Runner& runner, const CompareRequest& request);
ComparedSources compare_sources(const Workspace& workspace, const CompareRequest& request);

// Sources of two problems are an InputError.
void require_one_problem(const Source& a, const Source& b);

}  // namespace pond
