#include "judge_sim/run/allowed_calls.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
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
constexpr const char* ignored_calls[] = {"mlock",       "mlockall",  "munlock",    "sched_setaffinity",
                                         "setpriority", "setrlimit", "close_range"};

constexpr const char* process_calls[] = {
    // its descriptors
    "pwrite64", "preadv", "pwritev", "dup", "pipe", "pipe2", "poll", "ppoll", "select", "pselect6",
    "sendfile", "splice", "vmsplice", "copy_file_range", "fsync", "fdatasync", "fadvise64", "readahead",
    // memory
    "madvise", "msync",
    // timers and signals
    "alarm", "getitimer", "timer_create", "timer_settime", "timer_gettime", "timer_delete", "rt_sigprocmask",
    "rt_sigpending", "rt_sigsuspend", "rt_sigtimedwait",
    // about itself
    "getppid", "getuid", "geteuid", "getgid", "getegid", "getcpu", "getpriority", "sched_getaffinity"};

// Landlock decides which files these reach.
constexpr const char* loader_calls[] = {"access", "faccessat", "stat", "newfstatat", "statx"};
constexpr const char* instrument_calls[] = {"execve",     "open",     "openat",     "readlink",
                                            "readlinkat", "close",    "getdents64", "getcwd",
                                            "unlink",     "unlinkat", "dup2",       "dup3"};

// Compiling a filter takes longer than a short run. So it is done once, with these in place of the values
// that differ from run to run.
constexpr uint32_t own_pid_mark = 0x7E57'0001;
constexpr uint32_t path_low_mark = 0x7E57'0002;
constexpr uint32_t path_high_mark = 0x7E57'0003;

class Filter {
 public:
  Filter() : context_(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release) {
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

void allow_process(Filter& filter) {
  for (const char* call : process_calls) filter.allow(call);
  for (const char* call : {"kill", "tkill", "tgkill"}) filter.allow(call, equal(0, own_pid_mark));
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
    filter.allow("fcntl", equal(1, command));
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
    filter.allow("ftruncate", equal(0, fd));
    for (const char* call : {"dup2", "dup3"}) filter.allow(call, equal(1, fd));
  }
  filter.allow("close", scmp_arg_cmp{0, SCMP_CMP_GT, protocol::go_fd, 0});
}

void allow_solution(Filter& filter, bool loads_libraries) {
  guard_descriptors(filter);
  for (const int option : {PR_SET_SECCOMP, PR_SET_THP_DISABLE}) filter.allow("prctl", equal(0, option));
  for (const char* call : {"readlink", "readlinkat"}) filter.add(SCMP_ACT_ERRNO(ENOENT), call);
  if (loads_libraries) {
    for (const char* call : loader_calls) filter.allow(call);
    filter.allow("openat", masked(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY));
  } else {
    filter.allow("newfstatat", equal(3, AT_EMPTY_PATH));  // glibc's fstat
  }
  // The one exec that starts the solution is known by the address of its path in pond's memory. A wrong guess
  // at it is fatal, and Landlock lets nothing else be executed.
  constexpr uint64_t path = uint64_t{path_high_mark} << 32 | path_low_mark;
  filter.allow("execve", equal(0, path));
  filter.add(SCMP_ACT_KILL_PROCESS, "execve", unequal(0, path));
}

std::vector<sock_filter> compile_filter(AllowedCalls calls, bool loads_libraries) {
  Filter filter;
  for (const char* call : computing_calls) filter.allow(call);
  for (const char* call : ignored_calls) filter.add(succeed, call);
  filter.allow("prlimit64", equal(0, 0), equal(2, 0));
  filter.add(succeed, "prlimit64", equal(0, 0), unequal(2, 0));
  filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl");
  if (calls == AllowedCalls::preloaded) {
    constexpr int populate_write = 23;  // the harness's use of madvise
    filter.allow("madvise", equal(2, populate_write));
    filter.add(succeed, "madvise", unequal(2, populate_write));
    filter.add(succeed, "rt_sigprocmask");  // so that the harness's signals always arrive
  } else {
    allow_process(filter);
  }
  if (calls == AllowedCalls::instrumented) {
    for (const char* call : loader_calls) filter.allow(call);
    for (const char* call : instrument_calls) filter.allow(call);
  } else {
    allow_solution(filter, loads_libraries);
  }
  return filter.compile();
}

}  // namespace

std::vector<sock_filter> filter_for(AllowedCalls calls, bool loads_libraries, const char* program) {
  static std::mutex mutex;
  static std::map<std::pair<AllowedCalls, bool>, std::vector<sock_filter>> compiled;
  const std::scoped_lock lock(mutex);
  auto& marked = compiled[{calls, loads_libraries}];
  if (marked.empty()) marked = compile_filter(calls, loads_libraries);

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
