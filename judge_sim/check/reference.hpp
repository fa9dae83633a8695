// A solution that is known to be right, in any language, run for its answers.
#pragma once

#include "judge_sim/check/jury.hpp"

namespace pond {

// To be compiled with ONLINE_JUDGE, as its author expects of a judge.
JuryProgram as_reference(JuryProgram program);

// It has the input on stdin and in the problem's input file. The run's `out` is the problem's output file if
// it writes that, and otherwise its stdout.
JuryRun run_reference(const Jury& reference, const Problem& problem, const TestText& input);

}  // namespace pond
