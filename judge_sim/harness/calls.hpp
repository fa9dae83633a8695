// A preloaded program's system calls: those that go straight to Linux, and the answers to the rest. Which is
// which depends on protocol::Calls. The facts about JudgeDuck are from its public source;
// docs/reference/judging.md lists them.
#pragma once

#include <sys/random.h>

#include "call_filter.hpp"
#include "direct_io.hpp"
#include "report.hpp"

namespace pond::harness {

using protocol::Calls;

// JudgeDuck has these, or else only our C library needs them.
constexpr int common_calls[] = {
    SYS_read,      SYS_write,  SYS_readv,    SYS_writev,  SYS_fstat,           SYS_close,
    SYS_brk,       SYS_mmap,   SYS_mprotect, SYS_munmap,  SYS_rt_sigreturn,    SYS_uname,
    SYS_getpid,    SYS_gettid, SYS_futex,    SYS_sysinfo, SYS_set_tid_address, SYS_restart_syscall,
#ifdef SYS_arch_prctl
    SYS_arch_prctl
#endif
};

// Linux has these, and on JudgeDuck they fail.
constexpr int linux_calls[] = {SYS_lseek,     SYS_pread64,   SYS_mremap,          SYS_mincore,
                               SYS_times,     SYS_getrusage, SYS_clock_getres,    SYS_getrandom,
                               SYS_setitimer, SYS_nanosleep, SYS_clock_nanosleep,
#ifdef SYS_pause
                               SYS_pause
#endif
};

// The same, but these only ask for a favour. The sandbox grants none, and says that it has.
constexpr int hint_calls[] = {SYS_madvise,           SYS_mlock,       SYS_mlockall,  SYS_munlock,
                              SYS_sched_setaffinity, SYS_setpriority, SYS_setrlimit, SYS_getrlimit,
                              SYS_prlimit64,         SYS_sched_yield};

constexpr long judge_error = -1;  // JudgeDuck's answer to a call that it lacks

inline int64_t cpu_clock_at_start;
inline bool exiting;  // the program's destructors have run

template <size_t count>
bool is_among(int call, const int (&calls)[count]) {
  bool found = false;
  for (const int listed : calls) found |= listed == call;
  return found;
}

// Notes the quirk, and says whether to imitate it.
inline bool meets(protocol::Quirk quirk) {
  control().quirks |= quirk;
  return control().calls == Calls::imitated;
}

inline void filter_calls() {
  CallFilter filter;
  filter.allow(common_calls);
  if (control().calls == Calls::native) {
    filter.allow(linux_calls);
    filter.allow(hint_calls);
  }
  filter.install();
}

// Under a limit on CPU time, Linux advances the process's clock only at its ticks. The one thread's is exact.
inline int64_t read_cpu_clock() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

// `ask_linux` is a way to make the call. The harness's set-up is not on the program's CPU clock, and
// JudgeDuck's has been running since the machine started.
template <class Ask>
long answer_clock(clockid_t clock, timespec* time, Ask ask_linux) {
  if (clock != CLOCK_PROCESS_CPUTIME_ID) return meets(protocol::no_wall_clock) ? judge_error : ask_linux();
  constexpr int64_t second = 1'000'000'000;
  constexpr int64_t judges_head_start = 1000 * second;
  const int64_t now =
      read_cpu_clock() - cpu_clock_at_start + (meets(protocol::cpu_clock_origin) ? judges_head_start : 0);
  *time = {now / second, now % second};
  return 0;
}

inline long answer_sigaction(const Registers& registers) {
  struct KernelAction {
    uint64_t handler, flags, restorer, blocked;
  };
  const auto* wanted = reinterpret_cast<const KernelAction*>(registers.argument(1));
  if (!wanted) return registers.repeat_call(SYS_rt_sigaction);
  if (meets(protocol::no_signals) || registers.argument(0) == SIGSYS) return 0;
  KernelAction action = *wanted;
  action.blocked &= ~harness_signal;
  return system_call(SYS_rt_sigaction, registers.argument(0), &action, registers.argument(2),
                     sizeof action.blocked);
}

// Our C library makes two calls of its own that the judge's does not: it gives back unread input at exit, and
// draws a key for malloc.
inline bool is_libraries_own(int call, const Registers& registers) {
  if (call == SYS_lseek) return exiting && registers.argument(1) < 0 && registers.argument(2) == SEEK_CUR;
  return call == SYS_getrandom && registers.argument(1) == sizeof(long) &&
         registers.argument(2) == GRND_NONBLOCK;
}

inline long answer_linux_call(int call, const Registers& registers) {
  if (is_libraries_own(call, registers)) return registers.repeat_call(call);
  if (control().missing_call == 0) control().missing_call = call + 1;
  return meets(protocol::missing_call) ? judge_error : registers.repeat_call(call);
}

// All but the calls that end the run. As on the judge, one that is refused fails and the program goes on.
inline long answer_call(int call, Registers& registers) {
  const auto pointer = [&](int i) { return reinterpret_cast<void*>(registers.argument(i)); };
  const auto ask_linux = [&] { return registers.repeat_call(call); };
  switch (call) {
    case SYS_write: return direct_io::write(registers.argument(0), pointer(1), registers.argument(2));
    case SYS_writev:
      return direct_io::write_parts(registers.argument(0), static_cast<iovec*>(pointer(1)),
                                    registers.argument(2));
    case SYS_newfstatat:  // glibc's fstat: a descriptor and an empty path
      if (*static_cast<const char*>(pointer(1)) != 0) return refuse(call);
      return system_call(SYS_fstat, registers.argument(0), pointer(2));
    case SYS_clock_gettime:
      return answer_clock(registers.argument(0), static_cast<timespec*>(pointer(1)), ask_linux);
#ifdef SYS_time
    case SYS_time:
#endif
    case SYS_gettimeofday: return meets(protocol::no_wall_clock) ? judge_error : ask_linux();
    case SYS_rt_sigaction: return answer_sigaction(registers);
    case SYS_rt_sigprocmask: return answer_sigprocmask(registers);
#ifdef SYS_poll
    case SYS_poll:
#endif
    case SYS_sigaltstack: return 0;  // the harness's stays
#ifdef SYS_readlink
    case SYS_readlink:
#endif
    case SYS_readlinkat: return -ENOENT;
    case SYS_ioctl: return control().calls == Calls::imitated ? 0 : -ENOTTY;
    default: break;
  }
  if (is_among(call, hint_calls)) return meets(protocol::missing_hint) ? judge_error : ask_linux();
  return is_among(call, linux_calls) ? answer_linux_call(call, registers) : refuse(call);
}

}  // namespace pond::harness
