#include "runner/choice.hpp"

#include <algorithm>

#include "runner/local_runner.hpp"
#include "runner/slurm.hpp"
#include "runner/ssh/ssh_runner.hpp"
#include "support/error.hpp"

namespace pond {

std::unique_ptr<Runner> runner_on(const Workspace& workspace, const RunnerChoice& choice,
                                  std::optional<int64_t> budget_ns, const CaseListener& on_case) {
  if (choice.on_slurm) {
    if (!choice.host.empty()) throw InputError("give --on or --runner slurm, not both");
    constexpr int64_t without_budget_ns = 300'000'000'000;
    constexpr int64_t queue_allowance_ns = 30'000'000'000;
    const int64_t usual_ns =
        2 * std::min(budget_ns.value_or(without_budget_ns), INT64_MAX / 4) + queue_allowance_ns;
    return make_slurm_runner(workspace, choice.deadline_ns.value_or(usual_ns));
  }
  if (choice.deadline_ns) throw InputError("--deadline is for --runner slurm");
  if (!choice.host.empty()) return make_ssh_runner(choice.host, on_case);
  return std::make_unique<LocalRunner>(workspace, on_case);
}

}  // namespace pond
