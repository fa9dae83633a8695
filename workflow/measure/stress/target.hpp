// What `pond stress` works on: a solution, a way to make inputs for it, and a way to check what it does with
// them. The search and the shrinking are the same for every kind of problem.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/run/case_run.hpp"
#include "workflow/measure/stress/shrink.hpp"
#include "workspace/conditions.hpp"
#include "workspace/source_options.hpp"

namespace pond {

struct StressRequest {
  std::string spec;
  SourceOptions source;
  Conditions conditions;  // the seed is the first to try, and a parameter may be a range, as in n=1..300
  std::string against;    // a SRC, or any program; empty: the problem's reference
  std::string generator;  // a file; empty: the last one, or the problem's
  std::optional<int64_t> budget_ns;
  std::optional<int64_t> most_runs;
  bool sanitize = false;
  bool save = false;
};

struct Finding {
  CaseResult result;  // with the seed that gave the input, before any shrinking
  std::string output;
  std::string answer;
  std::string input;                // for a function problem, a line NAME=VALUE for each parameter
  std::vector<std::string> params;  // those lines
  fs::path input_file;
  size_t unshrunk_bytes = 0;
  bool saved = false;
  std::vector<std::string> warnings;
};

// Its methods may run in several threads at once. A fault of the generator or of the reference is thrown as
// an InputError that names it.
class StressTarget {
 public:
  virtual ~StressTarget() = default;

  // The choices are empty if the input cannot be made again from simpler ones.
  virtual Example make(uint64_t seed) const = 0;
  virtual std::optional<Example> replay(uint64_t seed, const std::vector<int64_t>& draws) const = 0;

  // Nothing if the solution is right. The finding's seed and files are left for the caller.
  virtual std::optional<Finding> test(uint64_t seed, const Example& example) const = 0;

  // Keeps the example among the workspace's cases, and returns its file.
  virtual fs::path save(const Workspace& workspace, const Example& example, const Finding& finding) const = 0;
};

// A range of a driver's parameter, with both ends.
struct ParamRange {
  std::string name;
  int64_t low = 0;
  int64_t high = 0;
};

// In both, the source's problem has one case, which gives the rules and the other parameters. Where nothing
// names a generator, those of `own_cases` serve.
std::unique_ptr<StressTarget> make_function_target(const Workspace& workspace, const Source& source,
                                                   std::vector<ParamRange> ranges, bool sanitize);
std::unique_ptr<StressTarget> make_program_target(const Workspace& workspace, const Source& source,
                                                  const StressRequest& request,
                                                  const std::vector<Case>& own_cases);

// One checked run. The finding holds all but the input and the answer.
std::optional<Finding> find_fault(const Program& program, Fixture& fixture, const Limits& limits);

}  // namespace pond
