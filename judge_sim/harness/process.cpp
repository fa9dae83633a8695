// The harness of an ordinary process. It reports how the program ends and what it was refused, and keeps its
// own few microseconds off the clock, which pond started before the exec.
#include "call_filter.hpp"
#include "own_files.hpp"
#include "report.hpp"

namespace pond::harness {
namespace {

// The sandbox allows these. Each call that it does not allow comes here too.
constexpr int watched_calls[] = {SYS_exit_group, SYS_kill,       SYS_tkill,     SYS_tgkill,
                                 SYS_openat,     SYS_readlinkat, SYS_ftruncate, SYS_fallocate,
#ifdef SYS_open
                                 SYS_open,       SYS_readlink
#endif
};

long answer(int call, Registers& registers) {
  const bool is_repeated = registers.counter() == reinterpret_cast<uintptr_t>(pond_after_system_call);
  if (is_repeated) return call == SYS_openat ? -EPERM : refuse(call);
  switch (call) {
    case SYS_exit_group: stop_clock(Ending::exited, registers.argument(0) & 0xFF); wait_to_be_killed();
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill: control().raised = true; return registers.repeat_call(call);
    case SYS_rt_sigprocmask: return answer_sigprocmask(registers);
    default: return answer_file_call(call, registers);
  }
}

void on_system_call(int, siginfo_t* info, void* context) {
  Registers registers(context);
  registers.set_result(answer(info->si_syscall, registers));
}

void start(int, char** arguments, char**) {
  const int64_t wall_before = read_clock(CLOCK_MONOTONIC);
  const int64_t cpu_before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
  if (control().mode == Mode::instrumented) return;
  control().loaded_cpu_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (control().stack_limit > 0)
    stack_bottom = reinterpret_cast<uintptr_t>(arguments) - control().stack_limit;
  handle_signals(on_system_call);
  if (!control().leaves_calls) CallFilter().install_for(watched_calls);
  if (control().waits_to_start) notify_and_wait();
  start_sampling();
  usage_at_start.sleeps = usage().sleeps;
  control().set_up_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_before;
  control().start_ns += read_clock(CLOCK_MONOTONIC) - wall_before;
}

[[gnu::section(".preinit_array"), gnu::used]] void (*const before_constructors)(int, char**, char**) = start;

}  // namespace
}  // namespace pond::harness
