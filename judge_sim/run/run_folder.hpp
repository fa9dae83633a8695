// Where an ordinary process starts, and how it meets a problem's named files.
//
// Those are links to two descriptors of its own. So they are in memory and under the same limits as stdin and
// stdout, and the process needs no right to write in any folder.
#pragma once

#include <optional>

#include "judge_sim/run/execution.hpp"

namespace pond {

class RunFolder {
 public:
  // Sets the launch's folder, and moves its stdin and stdout to the named files, if there are any.
  RunFolder(const Program& program, const RunPlan& plan, Launch& launch);

  // After the run. What went to stdout in place of the output file joins stderr, or is the output of a
  // program that may use either.
  void sort_output(Fd& output, const Fd& errors);

 private:
  const NamedFiles& files_;
  std::optional<TempDir> scratch_;
  Fd printed_;  // stdout, where the output is a named file
};

// For a run that failed: that it seems to have passed the named files by, or which file it missed.
std::optional<std::string> describe_missed_file(const Execution& run, const NamedFiles& files);

}  // namespace pond
