// Judging the solutions that come with a problem. Nothing is recorded.
#pragma once

#include <string>

#include "model/result.hpp"
#include "workspace/source_options.hpp"

namespace pond {

// Why pond cannot judge it under that profile, or "".
std::string why_skipped(const JurySolution& solution, const Profile& profile);

// Runs each case once, on this machine. `problem` is as it is to be judged, with only the cases to run.
JudgeResult judge_jury_solution(const Workspace& workspace, const Problem& problem,
                                const JurySolution& solution, SourceOptions options, bool fail_fast);

// The problem with a time limit in place of its TimeLimitRule, if it has one. The limit is measured here
// once, on the `local` profile, and then kept in the cache.
Problem with_time_limit(const Workspace& workspace, Problem problem);

}  // namespace pond
