// One verdict and one score from those of the cases, by the problem's groups.
#pragma once

#include "model/problem.hpp"
#include "model/result.hpp"

namespace pond {

// Sets the scores of the cases, the groups and the whole. A case that has no result earns nothing. Where
// there are groups, their rules give the verdict too; but they accept less than full marks only if
// `accepts_partial`.
void add_scores(const Problem& problem, JudgeResult& result, bool accepts_partial = false);

// Whether the cases' verdicts alone tell the scores, with no program's word.
bool scores_follow_verdicts(const Problem& problem);

// Whether the later cases of its group no longer count once this one has failed.
bool failure_stops_group(const Problem& problem, const Case& test);

}  // namespace pond
