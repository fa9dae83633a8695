#include "judge_sim/run/allowed_calls.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <memory>
#include <mutex>

#include "judge_sim/harness/protocol.hpp"
#include "support/fd.hpp"

namespace pond {
namespace {

constexpr const char* computing_calls[] = {
    // the descriptors that it was given
    "read", "readv", "pread64", "write", "writev", "lseek", "fstat",
    // memory
    "brk", "mmap", "munmap", "mremap", "mprotect", "mincore",
    // clocks and its own signals
    "clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage", "nanosleep",
    "clock_nanosleep", "pause", "setitimer", "restart_syscall", "rt_sigaction", "rt_sigreturn", "sigaltstack",
    // the C library's start-up, and the end
    "arch_prctl", "set_tid_address", "set_robust_list", "rseq", "uname", "getrandom", "getrlimit", "futex",
    "getpid", "gettid", "sched_yield", "sysinfo", "exit", "exit_group"};

// These change nothing on the judge. Here they succeed and change nothing.
constexpr const char* ignored_calls[] = {"mlock",       "mlock2",    "mlockall",
                                         "munlockall",  "munlock",   "sched_setaffinity",
                                         "setpriority", "setrlimit", "close_range"};

constexpr const char* process_calls[] = {
    // its descriptors
    "pwrite64", "preadv", "pwritev", "dup", "pipe", "pipe2", "poll", "ppoll", "select", "pselect6",
    "sendfile", "splice", "vmsplice", "copy_file_range", "fsync", "fdatasync", "fadvise64", "readahead",
    "preadv2", "pwritev2", "tee", "ftruncate", "fallocate", "sync_file_range", "fstatfs", "flock",
    "getdents64", "eventfd2", "epoll_create", "epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait",
    // memory
    "madvise", "msync", "membarrier",
    // timers and signals
    "alarm", "getitimer", "timer_create", "timer_settime", "timer_gettime", "timer_delete",
    "timer_getoverrun", "timerfd_create", "timerfd_settime", "timerfd_gettime", "rt_sigpending",
    "rt_sigsuspend", "rt_sigtimedwait",
    // about itself
    "getppid", "getuid", "geteuid", "getgid", "getegid", "getcpu", "getpriority", "sched_getaffinity",
    "getresuid", "getresgid", "getgroups", "getpgrp", "getcwd", "umask", "wait4", "sched_getparam",
    "sched_getscheduler", "sched_get_priority_min", "sched_get_priority_max"};

// Landlock decides which files these reach.
constexpr const char* loader_calls[] = {"access", "faccessat", "stat", "newfstatat", "statx"};
constexpr const char* instrument_calls[] = {"execve", "open",   "openat",   "readlink", "readlinkat",
                                            "close",  "unlink", "unlinkat", "dup2",     "dup3"};

// Compiling a filter takes longer than a short run. So it is done once, with these in place of the values
// that differ from run to run.
constexpr uint32_t own_pid_mark = 0x7E57'0001;
constexpr uint32_t path_low_mark = 0x7E57'0002;
constexpr uint32_t path_high_mark = 0x7E57'0003;

class Filter {
 public:
  explicit Filter(uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);  // a binary search, which loads faster too
  }

  template <class... Conditions>
  void add(uint32_t action, const char* call, Conditions... conditions) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number < 0) return;  // not a call on this architecture
    if (error_ == 0)
      error_ = seccomp_rule_add(context_.get(), action, number, sizeof...(conditions), conditions...);
  }

  template <class... Conditions>
  void allow(const char* call, Conditions... conditions) {
    add(SCMP_ACT_ALLOW, call, conditions...);
  }

  std::vector<sock_filter> compile() {
    const Fd file(memfd_create("filter", MFD_CLOEXEC));
    if (error_ == 0) error_ = file ? seccomp_export_bpf(context_.get(), file.get()) : -errno;
    errno = -error_;
    if (error_ != 0) return {};
    std::vector<sock_filter> code(BPF_MAXINSNS);
    code.resize(std::max(0L, pread(file.get(), code.data(), code.size() * sizeof code[0], 0)) /
                sizeof code[0]);
    return code;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
  int error_ = 0;
};

constexpr uint32_t succeed = SCMP_ACT_ERRNO(0);

scmp_arg_cmp equal(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_EQ, value, 0}; }
scmp_arg_cmp unequal(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_NE, value, 0}; }
scmp_arg_cmp masked(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

void allow_process(Filter& filter, bool is_watched) {
  for (const char* call : process_calls) filter.allow(call);
  for (const char* call : {"kill", "tkill", "tgkill"}) filter.allow(call, equal(0, own_pid_mark));
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ,
                            F_SETPIPE_SZ, F_GETLK, F_SETLK, F_SETLKW})
    filter.allow("fcntl", equal(1, command));
  constexpr uint32_t terminal_settings_2 = 0x802C'542A;  // TCGETS2, by which a new C library's isatty asks
  for (const uint32_t request : std::initializer_list<uint32_t>{
           FIONREAD, FIOQSIZE, FIONBIO, FIOCLEX, FIONCLEX, TCGETS, terminal_settings_2, TIOCGWINSZ})
    filter.allow("ioctl", masked(1, UINT32_MAX, request));
  for (const int option : {PR_SET_NAME, PR_GET_NAME, PR_GET_THP_DISABLE})
    filter.allow("prctl", equal(0, option));
  if (is_watched) {  // the harness does the blocking, and spares SIGSYS
    filter.allow("rt_sigprocmask", unequal(0, SIG_BLOCK));
    filter.allow("rt_sigprocmask", equal(0, SIG_BLOCK), equal(1, 0));
  } else {
    filter.allow("rt_sigprocmask");
  }
  filter.allow("clone", masked(0, CLONE_THREAD, CLONE_THREAD));
  filter.add(SCMP_ACT_ERRNO(ENOSYS),
             "clone3");  // its flags are out of a filter's sight; libc falls back on clone
}

// The descriptors that lead to pond can be neither closed nor replaced.
void guard_descriptors(Filter& filter) {
  for (int fd = 0; fd <= protocol::go_fd; ++fd) {
    const bool ponds = fd >= protocol::control_fd;
    filter.add(ponds ? succeed : SCMP_ACT_ALLOW, "close", equal(0, fd));
    if (ponds) continue;
    for (const char* call : {"dup2", "dup3"}) filter.allow(call, equal(1, fd));
  }
  filter.allow("close", scmp_arg_cmp{0, SCMP_CMP_GT, protocol::go_fd, 0});
  for (const char* call : {"dup2", "dup3"})
    filter.allow(call, scmp_arg_cmp{1, SCMP_CMP_GT, protocol::go_fd, 0});
}

// Landlock decides which files these reach. It has no say over O_PATH, and its first versions have none over
// truncating a file that may be read.
void allow_own_files(Filter& filter) {
  for (const auto& [call, flags] : {std::pair("open", 1), std::pair("openat", 2)}) {
    filter.allow(call, masked(flags, O_ACCMODE | O_PATH | O_TRUNC, O_RDONLY));
    for (const int access : {O_WRONLY, O_RDWR}) filter.allow(call, masked(flags, O_ACCMODE | O_PATH, access));
  }
  for (const char* call : {"readlink", "readlinkat"}) filter.allow(call);
}

void allow_solution(Filter& filter, bool loads_libraries, bool opens_files) {
  guard_descriptors(filter);
  for (const int option : {PR_SET_SECCOMP, PR_SET_THP_DISABLE}) filter.allow("prctl", equal(0, option));
  if (opens_files) {
    allow_own_files(filter);
  } else {
    for (const char* call : {"readlink", "readlinkat"}) filter.add(SCMP_ACT_ERRNO(ENOENT), call);
    if (loads_libraries) filter.allow("openat", masked(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY));
  }
  if (loads_libraries) {
    for (const char* call : loader_calls) filter.allow(call);
  } else {  // glibc's fstat
    filter.allow("newfstatat", masked(3, AT_EMPTY_PATH, AT_EMPTY_PATH));
    filter.allow("statx", masked(2, AT_EMPTY_PATH, AT_EMPTY_PATH));
  }
  // The one exec that starts the solution is known by the address of its path in pond's memory. A wrong guess
  // at it is fatal, and Landlock lets nothing else be executed.
  constexpr uint64_t path = uint64_t{path_high_mark} << 32 | path_low_mark;
  filter.allow("execve", equal(0, path));
  filter.add(SCMP_ACT_KILL_PROCESS, "execve", unequal(0, path));
}

std::vector<sock_filter> compile_filter(AllowedCalls calls, bool loads_libraries, bool is_landlocked) {
  const bool is_watched = calls == AllowedCalls::watched_process;
  Filter filter(is_watched ? SCMP_ACT_TRAP : SCMP_ACT_ERRNO(EPERM));
  for (const char* call : computing_calls) filter.allow(call);
  for (const char* call : ignored_calls) filter.add(succeed, call);
  filter.allow("prlimit64", equal(0, 0), equal(2, 0));
  filter.add(succeed, "prlimit64", equal(0, 0), unequal(2, 0));
  if (calls == AllowedCalls::preloaded) {
    filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl");
    for (int fd = 0; fd < protocol::control_fd; ++fd) filter.allow("ftruncate", equal(0, fd));
    constexpr int populate_write = 23;  // the harness's use of madvise
    filter.allow("madvise", equal(2, populate_write));
    filter.add(succeed, "madvise", unequal(2, populate_write));
    filter.add(succeed, "rt_sigprocmask");  // so that the harness's signals always arrive
  } else {
    allow_process(filter, is_watched);
  }
  if (calls == AllowedCalls::instrumented) {
    for (const char* call : loader_calls) filter.allow(call);
    for (const char* call : instrument_calls) filter.allow(call);
  } else {
    allow_solution(filter, loads_libraries, is_landlocked && calls != AllowedCalls::preloaded);
  }
  return filter.compile();
}

}  // namespace

std::vector<sock_filter> filter_for(AllowedCalls calls, bool loads_libraries, bool is_landlocked,
                                    const char* program) {
  static std::mutex mutex;
  static std::map<std::pair<AllowedCalls, bool>, std::vector<sock_filter>> compiled;
  const std::scoped_lock lock(mutex);
  auto& marked = compiled[{calls, loads_libraries}];
  if (marked.empty()) marked = compile_filter(calls, loads_libraries, is_landlocked);

  std::vector<sock_filter> code = marked;
  const auto path = reinterpret_cast<uintptr_t>(program);
  for (sock_filter& instruction : code) {
    switch (instruction.k) {
      case own_pid_mark: instruction.k = getpid(); break;
      case path_low_mark: instruction.k = static_cast<uint32_t>(path); break;
      case path_high_mark: instruction.k = path >> 32; break;
      default: break;
    }
  }
  return code;
}

}  // namespace pond
