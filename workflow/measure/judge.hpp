// Judging a source, and recording the run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "history/runs.hpp"
#include "judge_sim/judge.hpp"
#include "runner/choice.hpp"
#include "workspace/conditions.hpp"

namespace pond {

struct JudgeRequest {
  std::string spec;
  SourceOptions source;
  Conditions conditions;
  std::optional<int64_t> seeds;
  std::optional<int64_t> runs;
  bool sanitize = false;
  bool fail_fast = false;
  std::vector<std::string> parents;  // as SRCs
  std::string message;
  RunnerChoice runner_choice;

  bool is_official() const { return conditions.are_the_judges() && !sanitize && source.added_flags.empty(); }
};

struct Judged {
  std::string label;
  JudgeResult result;
  int64_t node = 0;
  std::optional<Margin> margin{};
  std::optional<int64_t> run_of{};  // the node with the same code whose earlier run this is
};

// The request's source, prepared under the request's conditions.
Source source_to_judge(const Workspace& workspace, const JudgeRequest& request);

Judged judge_source(const Workspace& workspace, Runner& runner, const Source& source,
                    const JudgeRequest& request);
// The same, on the runner that the request chooses.
Judged judge_source(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                    const CaseListener& on_case = {});

// Records a source that a job to build it has shown not to compile.
Judged judge_unbuilt(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                     const JobResult& build);

// Runs nothing: the twin's run is recorded as the source's.
Judged judge_by_twin(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                     const TwinRun& twin);

}  // namespace pond
