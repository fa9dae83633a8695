#pragma once

#include <optional>
#include <string>

#include "runner/runner.hpp"

namespace pond {

// It does one job at a time in this process, and never compiles while it times.
class LocalRunner : public Runner {
 public:
  explicit LocalRunner(const Workspace& workspace, CaseListener on_case = {})
      : harness_(workspace.installed("harness")), on_case_(std::move(on_case)) {}

  size_t batch_size() const override;
  void run(const std::vector<Job>& jobs, const Report& report) override;

  JobResult perform(const Job& job);

 private:
  void set_context(const JobContext& context);
  JudgeResult judge_source(const Job& job) const;

  fs::path harness_;
  CaseListener on_case_;
  std::string context_;  // of the last job; the next one in the same context shares its builder and comparer
  std::optional<Builder> builder_;
  std::optional<Comparer> comparer_;
};

}  // namespace pond
