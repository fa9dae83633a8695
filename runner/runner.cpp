#include "runner/runner.hpp"

#include "support/error.hpp"

namespace pond {

JobResult Runner::run_one(const Job& job) {
  JobResult found;
  run({job}, [&](size_t, const JobResult& result) { found = result; });
  if (!found.lost.empty()) throw ToolError("{}", found.lost);
  return found;
}

}  // namespace pond
