#include "judge_sim/check/jury_sandbox.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/fd.hpp"

namespace pond {
namespace {

constexpr const char* calls_refused_to_jury[] = {
    // the network
    "socket", "io_uring_setup",
    // other processes
    "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_open", "pidfd_getfd", "pidfd_send_signal",
    "rt_sigqueueinfo", "rt_tgsigqueueinfo", "setpriority", "sched_setaffinity", "sched_setscheduler",
    // leaving the process group, by which it is killed
    "setsid", "setpgid",
    // what outlives it
    "shmget", "shmat", "msgget", "semget", "mq_open", "add_key", "keyctl", "truncate"};

// Landlock does not cover a file's attributes. These succeed and change nothing, so that `chmod +x` in a
// build script does not fail.
constexpr const char* calls_ignored_for_jury[] = {
    "chmod",     "fchmod",    "fchmodat",    "chown",        "fchown",      "lchown",
    "fchownat",  "utime",     "utimes",      "utimensat",    "futimesat",   "setxattr",
    "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"};

constexpr size_t longest_jury_filter = 256;
constexpr uint32_t jury_pid_mark = 0x7654'3210;  // stands for the process's own id until the filter is loaded

// The kernel ignores the upper half of an argument that is an int.
scmp_arg_cmp int_argument_is(unsigned argument, uint32_t value, uint32_t mask = UINT32_MAX) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

}  // namespace

JuryFilter::JuryFilter() {
  const std::unique_ptr<void, void (*)(void*)> context(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  int error = 0;
  const auto add = [&](int result, const char* call, auto... conditions) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number >= 0 && error == 0)
      error = seccomp_rule_add(context.get(), SCMP_ACT_ERRNO(result), number, sizeof...(conditions),
                               conditions...);
  };
  for (const char* call : calls_refused_to_jury) add(EPERM, call);
  for (const char* call : calls_ignored_for_jury) add(0, call);
  add(ENOSYS, "fchmodat2");
  // These take room faster than pond looks, or where it does not. Libraries do without them.
  add(EOPNOTSUPP, "fallocate");
  add(ENOSYS, "memfd_create");
  for (const char* call : {"kill", "tkill", "tgkill"})
    add(EPERM, call, scmp_arg_cmp{0, SCMP_CMP_NE, jury_pid_mark, 0});
  add(EPERM, "prlimit64", scmp_arg_cmp{0, SCMP_CMP_NE, 0, 0});
  // A descriptor's owner gets its signals, and a pair of sockets for datagrams can send to any other.
  for (const uint32_t command : {F_SETOWN, F_SETOWN_EX}) add(EPERM, "fcntl", int_argument_is(1, command));
  for (const uint32_t request : {FIOSETOWN, SIOCSPGRP}) add(EPERM, "ioctl", int_argument_is(1, request));
  add(EPERM, "socketpair", int_argument_is(1, SOCK_DGRAM, SOCK_DGRAM));

  const Fd file = Fd::in_memory("filter");
  if (error != 0 || seccomp_export_bpf(context.get(), file.get()) != 0 ||
      file.size() > longest_jury_filter * sizeof(sock_filter))
    throw ToolError("libseccomp cannot make a filter");
  code_.resize(file.size() / sizeof(sock_filter));
  if (pread(file.get(), code_.data(), file.size(), 0) < 0) throw_errno("read a filter");
}

const JuryFilter& JuryFilter::instance() {
  static const JuryFilter filter;
  return filter;
}

bool JuryFilter::load() const {
  std::array<sock_filter, longest_jury_filter> code{};  // nothing may be allocated under the limit on memory
  std::ranges::copy(code_, code.begin());
  for (sock_filter& instruction : code)
    if (instruction.k == jury_pid_mark) instruction.k = getpid();
  const sock_fprog program{static_cast<uint16_t>(code_.size()), code.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

Sandbox sandbox_for_jury(const Limits& limits, int64_t stack_bytes, const fs::path& scratch) {
  static const std::vector<fs::path> system_files = [] {
    std::vector<fs::path> files = toolchain_folders();
    files.insert(files.end(), {"/usr/share", "/etc/alternatives", "/dev/urandom", "/dev/random", "/dev/zero",
                               "/proc/cpuinfo", "/sys/devices/system/cpu"});
    return files;
  }();
  // A library such as OpenBLAS starts a thread for each core, with a stack and buffers that it hardly
  // touches. The memory that is really used is held to the limit by JuryProcess.
  constexpr int64_t thread_buffer_bytes = int64_t{256} << 20;
  static const int64_t threads = usable_cores() + 1;
  return {.readable = system_files,
          .writable = {scratch, "/dev/null"},
          .cpu_seconds = (limits.time_ns + 999'999'999) / 1'000'000'000,
          .address_space = limits.memory_bytes + threads * (stack_bytes + thread_buffer_bytes),
          .stack = stack_bytes,
          .file_size = limits.output_bytes};
}

int64_t bytes_under(const fs::path& folder) {
  constexpr int64_t least_entry_bytes = 4096;  // so that empty files are not free
  int64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    struct stat status{};
    if (lstat(entry->path().c_str(), &status) != 0 && errno != ENOENT) return INT64_MAX;
    bytes += std::max<int64_t>(status.st_blocks * S_BLKSIZE, least_entry_bytes);
  }
  return error == std::errc::permission_denied ? INT64_MAX : bytes;
}

}  // namespace pond
