#include "judge_sim/run/execute.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <algorithm>
#include <csignal>
#include <cstdint>

#include "judge_sim/run/dialogue.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/supervisor.hpp"
#include "judge_sim/run/trouble.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/warden.hpp"

namespace pond {
namespace {

Execution execute_preloaded(const Program& program, Fixture& fixture, const RunPlan& plan) {
  // The harness needs stdin's size for direct I/O. A function's arrays come when it can no longer peek.
  if (!program.is_function) fixture.deliver_inputs();
  const Fixture::Wiring wiring = fixture.wiring();
  const CacheEviction eviction({wiring.input, wiring.arrays});
  Supervisor solution(program, plan, wiring,
                      {.flushes_caches = plan.cold_caches && eviction.is_by_address()});
  if (const auto event = solution.wait_until_ready(); !solution.is_ready(event))
    return solution.finish(event);

  const bool survey = plan.mode == protocol::Mode::survey;
  const auto written_before = survey ? solution.process().written_kb() : std::nullopt;
  if (program.is_function) fixture.deliver_inputs();
  if (plan.on_start) plan.on_start(solution.pid());
  if (plan.cold_caches) eviction.run();
  solution.go();
  const auto event = solution.wait_for_end();
  const auto written = written_before ? solution.process().written_kb() : std::nullopt;
  Execution execution = solution.finish(event);
  if (written) {
    const auto early_kb = static_cast<int64_t>(execution.control().early_bytes / 4096 * 4);
    execution.memory_kb = std::max<int64_t>(*written - *written_before, 0) + early_kb;
  }
  return execution;
}

// The kernel moves a new file's pages to its list of active ones when they are first read. Without this the
// first run would pay for that, and later ones would not.
void read_once(int file) {
  const Fd nowhere = Fd::open("/dev/null", O_WRONLY);
  for (off_t offset = 0; sendfile(nowhere.get(), file, &offset, INT32_MAX) > 0;) {
  }
}

Execution execute_process(const Program& program, Fixture& fixture, const RunPlan& plan) {
  fixture.deliver_inputs();
  if (plan.mode == protocol::Mode::timed) read_once(fixture.wiring().input);
  Supervisor solution(program, plan, fixture.wiring(), {.waits_to_start = plan.on_start != nullptr});
  if (plan.on_start) {
    if (const auto event = solution.wait_until_ready(); !solution.is_ready(event))
      return solution.finish(event);
    plan.on_start(solution.pid());
    solution.go();
  }
  return solution.finish(solution.wait_for_end());
}

Execution execute_once(const Program& program, Fixture& fixture, const RunPlan& plan) {
  if (fixture.is_interactive()) return execute_dialogue(program, fixture, plan);
  return program.is_process() ? execute_process(program, fixture, plan)
                              : execute_preloaded(program, fixture, plan);
}

// Nobody holds a solution to its limits while pond is suspended, so the warden kills it, and it starts again.
Execution execute_without_suspension(const Program& program, Fixture& fixture, const RunPlan& plan) {
  while (true) {
    const int64_t before = suspensions_seen();
    try {
      Execution execution = execute_once(program, fixture, plan);
      if (suspensions_seen() == before) return execution;
    } catch (const ToolError&) {
      if (suspensions_seen() == before) throw;
    }
    log::debug("running it again: pond was suspended");
  }
}

}  // namespace

Execution execute(const Program& program, Fixture& fixture, RunPlan plan) {
  constexpr int most_attempts = 3;
  const PinnedCore core;
  for (int attempt = 1;; ++attempt) {
    Execution execution = execute_without_suspension(program, fixture, plan);
    // An ordinary process may block the signal by which the harness learns of its exit.
    if (program.is_process() && !plan.leaves_calls && execution.own_exit &&
        execution.own_exit->signal == SIGSYS) {
      plan.leaves_calls = true;
      continue;
    }
    const auto trouble = find_trouble(execution, program, plan);
    if (!trouble) return execution;
    if (!trouble->may_pass || attempt >= most_attempts)
      throw ToolError("there is no verdict: {}", trouble->cause);
    log::debug("running it again: {}", trouble->cause);
  }
}

}  // namespace pond
