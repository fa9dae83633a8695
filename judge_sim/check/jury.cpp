#include "judge_sim/check/jury.hpp"

#include <linux/filter.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <memory>

#include "judge_sim/check/text_check.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int wall_clock_factor = 3;
constexpr size_t kept_stderr_bytes = 2000;
constexpr int64_t jury_stack_bytes = int64_t{1} << 30;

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

// The filter is compiled once, with a stand-in for the process's own id, since that takes longer than a run.
class JuryFilter {
 public:
  JuryFilter() {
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
    for (const char* call : {"kill", "tkill", "tgkill"})
      add(EPERM, call, scmp_arg_cmp{0, SCMP_CMP_NE, own_pid, 0});
    add(EPERM, "prlimit64", scmp_arg_cmp{0, SCMP_CMP_NE, 0, 0});
    const Fd file = Fd::in_memory("filter");
    if (error != 0 || seccomp_export_bpf(context.get(), file.get()) != 0 || file.size() > sizeof code_)
      throw ToolError("libseccomp cannot make a filter");
    length_ = pread(file.get(), code_.data(), sizeof code_, 0) / sizeof(sock_filter);
  }

  bool load() const {
    auto code = code_;
    for (sock_filter& instruction : code)
      if (instruction.k == own_pid) instruction.k = getpid();
    const sock_fprog program{length_, code.data()};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  }

 private:
  static constexpr uint32_t own_pid = 0x7654'3210;

  std::array<sock_filter, 128> code_{};
  uint16_t length_ = 0;
};

Sandbox sandbox_for_jury(const JuryCommand& command, const Limits& limits, const fs::path& folder) {
  static const std::vector<fs::path> system_files = [] {
    std::vector<fs::path> files = toolchain_folders();
    files.insert(files.end(),
                 {"/usr/share", "/etc/alternatives", "/dev/urandom", "/dev/random", "/dev/zero"});
    return files;
  }();
  Sandbox sandbox{.readable = system_files,
                  .writable = {folder, "/dev/null"},
                  .cpu_seconds = (limits.time_ns + 999'999'999) / 1'000'000'000,
                  .address_space = limits.memory_bytes + jury_stack_bytes,
                  .stack = jury_stack_bytes,
                  .file_size = limits.output_bytes};
  sandbox.readable.insert(sandbox.readable.end(), command.readable.begin(), command.readable.end());
  return sandbox;
}

}  // namespace

std::string JuryRun::failure() const {
  const std::string cause = exceeded.empty() ? status.describe() : exceeded;
  return trim(err).empty() ? cause : fmt::format("{}\n{}", cause, trim(err));
}

Jury::Jury(JuryCommand command, std::string name, const Limits& limits)
    : name_(std::move(name)), command_(std::move(command)), limits_(limits) {}

std::string Jury::digest() const { return sha256(TestText::exactly(command_.arguments.back()).bytes()); }

JuryRun Jury::run(const JuryCall& call) const { return JuryProcess(*this, call).wait(); }

JuryProcess::JuryProcess(const Jury& jury, const JuryCall& call)
    : limits_(jury.limits_), folder_(call.folder.empty() ? scratch_.emplace().path() : call.folder) {
  static const JuryFilter filter;
  Sandbox sandbox = sandbox_for_jury(jury.command_, limits_, folder_);
  Launch launch{.arguments = jury.command_.arguments,
                .folder = folder_,
                .environment = {{"PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C.UTF-8", "CCACHE_DISABLE=1",
                                 "HOME=" + folder_.string(), "TMPDIR=" + folder_.string()}},
                .descriptors = {call.input, call.output < 0 ? out_.get() : call.output, err_.get()},
                .prepare = [&](const char* program) {
                  // An interactor must live to judge a solution that has stopped listening.
                  return signal(SIGPIPE, SIG_IGN) != SIG_ERR && sandbox.enter(program) && filter.load();
                }};
  std::vector<Fd> inherited;
  for (const auto& argument : call.arguments) {
    if (const auto* word = std::get_if<std::string>(&argument)) {
      launch.arguments.push_back(*word);
    } else if (const TestText* text = std::get<const TestText*>(argument); text->file().empty()) {
      launch.arguments.push_back(fmt::format("/proc/self/fd/{}", launch.descriptors.size()));
      launch.descriptors.push_back(inherited.emplace_back(text->open()).get());
    } else {
      launch.arguments.push_back(text->file());
      sandbox.readable.push_back(text->file());
    }
  }
  child_.emplace(launch);
  end_signal_ = Fd(static_cast<int>(syscall(SYS_pidfd_open, child_->pid(), 0)));
  if (!end_signal_) throw_errno("watch " + jury.name());
}

int64_t JuryProcess::patience_ns() const { return wall_clock_factor * limits_.time_ns; }

JuryRun JuryProcess::wait() {
  constexpr int interrupt_check_ms = 50;
  const Stopwatch watch;
  pollfd end{end_signal_.get(), POLLIN, 0};
  bool overdue = false;
  while (!overdue && poll(&end, 1, interrupt_check_ms) <= 0) {
    throw_if_interrupted();
    overdue = watch.elapsed_ns() > patience_ns();
  }
  JuryRun run{child_->finish(), "", TestText(std::move(out_)), ""};
  const bool killed = run.status.signal == SIGKILL || run.status.signal == SIGXCPU;
  if (overdue || (killed && watch.elapsed_ns() > limits_.time_ns / 2))
    run.exceeded = fmt::format("it did not end within its limit of {}", format_time(limits_.time_ns));
  if (run.status.signal == SIGXFSZ)
    run.exceeded =
        fmt::format("it wrote more than its limit of {}", format_memory(limits_.output_bytes >> 10));
  const Mapping err(err_, Mapping::Access::read);
  run.err = err.bytes().substr(err.size() - std::min(err.size(), kept_stderr_bytes));
  run.err.erase(run.err.begin(), std::ranges::find_if_not(run.err, continues_character));
  return run;
}

}  // namespace pond
