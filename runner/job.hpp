// A job is all that a measurement needs, as plain data: it can be done in this process, or written to a file
// and done on another machine. A job never touches the store.
#pragma once

#include <string>
#include <vector>

#include "judge_sim/comparer.hpp"
#include "judge_sim/judge.hpp"
#include "model/code.hpp"
#include "model/problem.hpp"
#include "model/profile.hpp"
#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

enum class Task {
  build,    // any number of sources; with none, the result only says where jobs run
  judge,    // one source
  compare,  // two
};

// What the sources are built with and run on.
struct JobContext {
  Problem problem;  // with the user's conditions applied
  Profile profile;
  std::vector<fs::path> include_folders;  // for the problem's driver
  bool sanitize = false;
};

struct Job {
  Task task = Task::build;
  JobContext context;
  std::vector<Code> sources;
  std::vector<std::string> needs;  // CPU features, without which the job is refused
  Setting setting;                 // the snapshot, to which the runner adds the machine and the compiler
  JudgePlan judge_plan;
  bool lints = false;  // judging also warns of faults in inline assembly
  ComparePlan compare_plan;
  KnownCases known;

  void add(const Source& source);  // with what it needs
};

struct Built {
  std::string code_sha256;  // empty after a Compile Error
  std::string messages;
};

struct JobResult {
  Setting setting;
  std::vector<std::string> warnings;  // where its machine falls short of the judge

  std::vector<Built> built;  // the task decides which of these three is filled in
  JudgeResult judged;
  Compared compared;

  std::string lost;  // if not empty: why there is no result, which says nothing about the sources
};

// A job on the problem, profile and snapshot of `source`, which is its first source.
Job job_for(const Workspace& workspace, Task task, const Source& source);

}  // namespace pond
