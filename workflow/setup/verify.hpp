// Does each solution that comes with a problem get the verdict that the problem expects of it?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "model/result.hpp"

namespace pond {

struct VerifiedSolution {
  std::string file;  // within the problem's folder
  std::string expected;
  std::optional<Verdict> verdict{};  // unset: it was skipped
  std::optional<int64_t> time_ns{};
  bool ok = true;                 // nothing that was seen goes against what is expected
  std::string reason{};           // why it is not ok, or why it was skipped
  std::optional<double> score{};  // where the problem has groups
  std::vector<GroupResult> groups{};
};

struct Verified {
  std::string problem;
  Limits limits;
  std::vector<VerifiedSolution> solutions{};
  bool is_scored = false;

  bool ok() const;
};

// Of `options.problem`. One that comes with no solutions has its reference and its variants judged.
Verified verify_problem(const Workspace& workspace, const SourceOptions& options,
                        std::optional<int64_t> time_limit = {});

// How a result goes against what is expected of the solution, or "".
std::string unmet_expectation(const JurySolution& solution, const JudgeResult& result);

}  // namespace pond
