// What `judge`, `try` and `watch` share.
#pragma once

#include "cli/command.hpp"
#include "workflow/measure/judge.hpp"

namespace pond {

// SRC, and the flags that say how it is judged and recorded.
void declare_flags(Options& options, JudgeRequest& request);

// Unless JSON is wanted, each case's row is printed as it ends, and the outcome's text is the rest.
Outcome judge_with_rows(const Workspace& workspace, const Source& source, const JudgeRequest& request,
                        bool wants_json);

}  // namespace pond
