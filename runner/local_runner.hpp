#pragma once

#include <optional>
#include <string>

#include "runner/kept_programs.hpp"
#include "runner/runner.hpp"

namespace pond {

// It does one job at a time in this process, and never compiles while it times.
class LocalRunner : public Runner {
 public:
  explicit LocalRunner(const Workspace& workspace, CaseListener on_case = {})
      : harness_(workspace.installed("harness")), on_case_(std::move(on_case)) {}

  size_t batch_size() const override;
  void run(const std::vector<Job>& jobs, const Report& report) override;

  // On the job's snapshot: if a program of the problem changes meanwhile, the job starts again on a copy.
  JobResult perform(const Job& job);

 private:
  void set_context(const JobContext& context);
  JobResult carry_out(const Job& job, const CaseListener& on_case);
  JudgeResult judge_source(const Job& job, const CaseListener& on_case) const;

  fs::path harness_;
  CaseListener on_case_;
  KeptPrograms kept_programs_;
  std::string context_;  // of the last job; the next one in the same context shares its builder and comparer
  std::optional<Builder> builder_;
  std::optional<Comparer> comparer_;
};

}  // namespace pond
