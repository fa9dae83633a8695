#include "judge_sim/run/trouble.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/solution_sandbox.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::optional<std::string> outside_signal(const Execution& run) {
  if (!run.own_exit || run.control().raised) return std::nullopt;
  const int signal = run.own_exit->signal;
  if (signal == SIGKILL || signal == SIGXCPU)
    return fmt::format("the solution was killed from outside by {}; the machine may be out of memory{}",
                       run.own_exit->describe(), hard_limit(RLIMIT_CPU) ? ", or `ulimit -Ht` too low" : "");
  if (signal != SIGTERM && signal != SIGINT && signal != SIGHUP && signal != SIGQUIT) return std::nullopt;
  return "the solution was killed from outside by " + run.own_exit->describe();
}

std::optional<std::string> low_limit(const Execution& run, const Program& program, const RunPlan& plan) {
  const protocol::Control& control = run.control();
  const Limits& limits = plan.limits;
  if (auto low = limit_below(RLIMIT_FSIZE, limits.output_bytes + 1))
    if (std::cmp_greater_equal(run.output.size(), *hard_limit(RLIMIT_FSIZE)) ||
        control.direct_io.version != 0)
      return low;
  if (run.stopped_for != Execution::Stop::none) return std::nullopt;
  if (run.ended_well() && !control.heap_exhausted && control.refused_mmap_bytes == 0) return std::nullopt;

  const bool instrumented = plan.mode == protocol::Mode::instrumented;
  if (control.boundary == protocol::Boundary::stack || !run.started || instrumented)
    if (auto low = limit_below(RLIMIT_STACK, limits.memory_bytes + (1 << 20))) return low;
  int64_t addresses = sandbox_for(program, plan, {}).address_space;
  if (addresses == Sandbox::unlimited)
    addresses = instrumented ? INT64_MAX : 3 * limits.memory_bytes + (256 << 20);
  if (auto low = limit_below(RLIMIT_AS, addresses)) return low;
  return limit_below(RLIMIT_DATA, addresses);
}

// Once the harness has started, a program cannot exit by itself.
std::optional<std::string> loader_failure(const Execution& run) {
  if (!run.own_exit || run.own_exit->ok()) return std::nullopt;
  for (const auto line : lines_of(run.stderr_text().substr(0, 1000)))
    for (const char* words : {"error while loading shared libraries", "not found (required by"})
      if (line.find(words) != std::string_view::npos)
        return fmt::format("this system cannot load what the compiler makes: {}", line);
  return std::nullopt;
}

std::optional<std::string> busy_core(const Execution& run, const RunPlan& plan) {
  const int64_t limit = plan.limits.time_ns;
  const bool judged_by_time = plan.mode == protocol::Mode::timed && run.ended_well();
  if (!judged_by_time || run.time_ns <= limit || run.time_ns > with_benefit_of_doubt(limit))
    return std::nullopt;
  if (run.time_ns - run.cpu_ns > limit) return std::nullopt;  // no other work makes a sleep longer
  const bool lost_core = is_disturbed(run.lost_ns, run.time_ns);
  if (!lost_core && !is_machine_crowded()) return std::nullopt;
  return fmt::format(
      "the solution took {} against a limit of {}, while other work {}; try again on a quieter machine",
      format_time(run.time_ns), format_time(limit),
      lost_core ? "took its core for another " + format_time(run.lost_ns) : "crowded the other cores");
}

}  // namespace

bool is_machine_crowded() { return is_crowded(kernel_value("/proc/loadavg"), sysconf(_SC_NPROCESSORS_ONLN)); }

bool is_crowded(std::string_view load, long cores) {
  constexpr size_t runnable_field = 3;  // as in "9/123"
  const auto fields = words_of(load);
  if (fields.size() <= runnable_field) return false;
  const long runnable = parse_number<long>(split(fields[runnable_field], '/')[0]).value_or(0);
  return runnable > 3 * cores;
}

std::optional<Trouble> find_trouble(const Execution& run, const Program& program, const RunPlan& plan) {
  if (auto cause = outside_signal(run)) return Trouble{*cause, true};
  if (auto cause = low_limit(run, program, plan)) return Trouble{"the solution failed, but " + *cause, false};
  if (auto cause = loader_failure(run)) return Trouble{*cause, false};
  if (auto cause = busy_core(run, plan)) return Trouble{*cause, true};
  return std::nullopt;
}

}  // namespace pond
