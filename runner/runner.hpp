// Where jobs are done. Every runner ends in LocalRunner::perform, in this process or in a `pond worker`.
#pragma once

#include <functional>
#include <vector>

#include "runner/job.hpp"

namespace pond {

class Runner {
 public:
  using Report = std::function<void(size_t index, const JobResult& result)>;

  virtual ~Runner() = default;

  // How many variants of a sweep it likes to be given at once.
  virtual size_t batch_size() const = 0;

  // Reports each job's result as soon as it is known, in any order.
  virtual void run(const std::vector<Job>& jobs, const Report& report) = 0;

  // A lost job is a ToolError here.
  JobResult run_one(const Job& job);
};

}  // namespace pond
