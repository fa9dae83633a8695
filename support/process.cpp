#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Puts sources[i] at descriptor i and closes all above.
bool arrange(std::vector<int>& sources) {
  const int count = static_cast<int>(sources.size());
  for (int& source : sources) {
    source = fcntl(source, F_DUPFD, count);
    if (source < 0) return false;
  }
  for (int i = 0; i < count; ++i)
    if (dup2(sources[i], i) < 0) return false;
  closefrom(count);
  return true;
}

// Whatever started pond may have blocked or ignored these, and a child would inherit that.
bool reset_signals() {
  sigset_t none;
  sigemptyset(&none);
  for (const int number : {SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ}) signal(number, SIG_DFL);
  return sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
}

// Runs `in_child`, which returns only if it fails to exec, in a new process. vfork copies no page
// tables, so it costs the same however much memory pond holds. Returns -1, with errno set, on any failure.
[[gnu::noinline]] pid_t spawn(const std::function<void()>& in_child) {
  volatile int error = 0;
  // NOLINTBEGIN(clang-analyzer-*, bugprone-unsafe-functions): see Launch::prepare
  const pid_t pid = vfork();
  if (pid == 0) {
    in_child();
    error = errno == 0 ? ECANCELED : errno;
    _exit(127);
  }
  // NOLINTEND(clang-analyzer-*, bugprone-unsafe-functions)
  if (pid < 0 || error == 0) return pid;
  TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  errno = error;
  return -1;
}

// Appends what the pipe holds. At its end, takes it out of the poll set.
void drain(pollfd& pipe, std::string& text, size_t keep) {
  if (pipe.revents == 0) return;
  char block[1 << 16];
  const ssize_t count = read(pipe.fd, block, sizeof block);
  if (count == 0) pipe.fd = -1;
  if (count > 0) text.append(block, std::min<size_t>(count, keep - text.size()));
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return fmt::format("exit code {}", code);
  const char* name = sigabbrev_np(signal);
  return name ? fmt::format("SIG{} ({})", name, sigdescr_np(signal)) : fmt::format("signal {}", signal);
}

Child::Child(const Launch& launch) : ward_(launch.while_suspended) {
  throw_if_interrupted();
  log::debug("running {}", join(launch.arguments, " "));
  const std::string& name = launch.arguments.at(0);
  const auto program = name.find('/') == std::string::npos ? find_program(name) : name;
  if (!program) throw ToolError("cannot run {}: it is not on PATH; install it", name);
  const auto arguments = pointers_to(launch.arguments);
  const auto environment = launch.environment ? pointers_to(*launch.environment) : std::vector<char*>();
  const Fd null = Fd::open("/dev/null", O_RDWR);
  std::vector<int> sources = launch.descriptors;
  sources.resize(std::max<size_t>(sources.size(), 3), -1);
  for (int& source : sources) source = source < 0 ? null.get() : source;

  const pid_t parent = getpid();
  pid_ = spawn([&] {
    ward_.set_group(getpid());
    if (arrange(sources) && reset_signals() && setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        getppid() == parent && (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) &&
        (!launch.prepare || launch.prepare(program->c_str())))
      execve(program->c_str(), arguments.data(), launch.environment ? environment.data() : environ);
  });
  if (pid_ < 0) throw_errno("run " + name);
}

Child::~Child() { finish(); }

ExitStatus Child::finish() {
  if (!status_) {
    kill(-pid_, SIGKILL);
    ward_.set_group(0);  // before its number can be given to another
    int status = 0;
    rusage used{};
    rusage own{};
    TEMP_FAILURE_RETRY(wait4(pid_, &status, 0, &used));
    getrusage(RUSAGE_SELF, &own);
    if (used.ru_maxrss > own.ru_maxrss) peak_bytes_ = int64_t{used.ru_maxrss} << 10;
    status_ = WIFSIGNALED(status) ? ExitStatus{0, WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status), 0};
  }
  return *status_;
}

bool Child::has_ended() const {
  siginfo_t info{};
  return status_ || (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0);
}

std::string ProcessResult::failure() const {
  const std::string cause = timed_out ? "timed out" : status.describe();
  return trim(err).empty() ? cause : fmt::format("{}\n{}", cause, shortened(trim(err), 4000));
}

ProcessResult run_process(Launch launch, const RunOptions& options) {
  const Fd input = Fd::in_memory("input");
  input.write_all(options.input, "a subprocess's input");
  lseek(input.get(), 0, SEEK_SET);
  Pipe out;
  Pipe err;
  launch.descriptors.insert(launch.descriptors.begin(),
                            {input.get(), out.write_end.get(), err.write_end.get()});
  Child child(launch);
  out.write_end = Fd();
  err.write_end = Fd();

  ProcessResult result;
  auto last_look = Clock::now();
  std::chrono::nanoseconds waited{};
  pollfd pipes[] = {{out.read_end.get(), POLLIN, 0}, {err.read_end.get(), POLLIN, 0}};
  while (true) {
    throw_if_interrupted();
    const bool ended = child.has_ended();
    // The pipes close a moment before the process ends.
    const bool closed = pipes[0].fd < 0 && pipes[1].fd < 0;
    const timespec wait{0, closed ? 100'000 : 50'000'000};
    const timespec no_wait{};
    const int ready = ppoll(pipes, 2, ended ? &no_wait : &wait, nullptr);
    if (ready == 0 && ended) break;
    if (ready > 0) {
      drain(pipes[0], result.out, options.keep);
      drain(pipes[1], result.err, options.keep);
    }
    // A longer gap between two looks means that pond was suspended.
    const auto look_before = std::exchange(last_look, Clock::now());
    waited += std::min<std::chrono::nanoseconds>(last_look - look_before, std::chrono::seconds(1));
    result.timed_out = waited > options.timeout;
    if (result.timed_out) break;
  }
  result.status = child.finish();
  result.peak_bytes = child.peak_bytes();
  return result;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const auto folder : split(path ? path : "/usr/bin:/bin", ':')) {
    const auto candidate = std::filesystem::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate)) return absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace pond
