#include "judge_sim/run/supervisor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "judge_sim/run/trouble.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace pond {
namespace {

using protocol::Mode;

constexpr int64_t millisecond = 1'000'000;
constexpr int64_t second = 1000 * millisecond;
constexpr int64_t megabyte = 1 << 20;

constexpr int64_t set_up_limit_ns = 20 * second;
constexpr int64_t memory_check_interval_ns = 20 * millisecond;

// CPU time that the exchange with pond may take, outside the harness's clock. A solution that forges its time
// gains at most this, which is half of duck.ac's own stated error.
constexpr int64_t exchange_allowance_ns = millisecond / 2;

// A run that is not timed takes page faults that the judge would not charge. In a virtual machine one can
// take this long.
constexpr int64_t fault_allowance_ns_per_kb = 5'000;

// The same file, as the judge opens it: for reading only, or for writing only.
Fd reopened(int fd, int access) { return Fd::open(fmt::format("/proc/self/fd/{}", fd), access); }

// A solution that could shorten it would crash pond, which maps it.
Fd sealed_control_file() {
  Fd file(memfd_create("control", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || ftruncate(file.get(), sizeof(protocol::Control)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0)
    throw_errno("make a file in memory");
  return file;
}

// How deep the stack can go, less what the kernel and the C library keep at its top; 0 if it has no end.
int64_t usable_stack(const Program& program, const Limits& limits) {
  const auto most = hard_limit(RLIMIT_STACK);
  if (!most) return program.is_process() ? 0 : limits.memory_bytes;
  const int64_t usable = *most - std::min(*most / 2, megabyte);
  return program.is_process() ? usable : std::min(usable, limits.memory_bytes);
}

}  // namespace

Supervisor::Supervisor(const Program& program, const RunPlan& plan, const Fixture::Wiring& wiring,
                       const Options& options)
    : program_(program), plan_(plan), control_file_(sealed_control_file()) {
  fill_control(options);
  const Sandbox sandbox = sandbox_for(program, plan, wiring);
  Launch launch{
      .arguments = plan.wrapper,
      .environment = {{"ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1", "TMPDIR=."}},
      .descriptors = {wiring.input, options.output < 0 ? output_.get() : options.output, errors_.get(),
                      control_file_.get(), notify_.write_end.get(), go_.read_end.get(), wiring.arrays},
      .prepare =
          [&](const char* path) {
            const int schedule = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
            if (!sandbox.enter(path)) return false;
            if (program.is_process()) schedule_at_start_ = read_schedule(schedule).value_or(Schedule());
            cpu_at_start_ = read_clock(CLOCK_PROCESS_CPUTIME_ID);
            control().exec_cpu_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
            control().start_ns = wall_at_start_ = read_clock(CLOCK_MONOTONIC);
            return true;
          },
      .while_suspended = WhileSuspended::is_killed};
  Fd streams[2];
  if (!program.is_process()) {
    // malloc keeps to the heap that only grows, and every function is bound before the clock starts.
    launch.environment->insert(launch.environment->end(), {"MALLOC_MMAP_MAX_=0", "LD_BIND_NOW=1"});
  } else if (options.output < 0) {
    if (wiring.input >= 0) launch.descriptors[0] = (streams[0] = reopened(wiring.input, O_RDONLY)).get();
    launch.descriptors[1] = (streams[1] = reopened(output_.get(), O_WRONLY)).get();
  }
  folder_.emplace(program, plan, launch);
  if (program.stack_padding > 0)  // the stack starts below the environment
    launch.environment->push_back("_=" + std::string(program.stack_padding, '_'));
  launch.arguments.push_back(program.file);
  launch.arguments.insert(launch.arguments.end(), wiring.arguments.begin(), wiring.arguments.end());
  child_.emplace(launch);
  process_.emplace(child_->pid());
  notify_.write_end = Fd();
  started_ = program.is_process();
}

void Supervisor::fill_control(const Options& options) const {
  control().mode = plan_.mode;
  control().calls = plan_.calls;
  control().flushes_caches = options.flushes_caches;
  control().waits_to_start = options.waits_to_start;
  control().leaves_calls = plan_.leaves_calls;
  control().opens_files = has_landlock();
  control().memory_limit = plan_.limits.memory_bytes;
  control().stack_limit = usable_stack(program_, plan_.limits);
  control().output_limit = plan_.limits.output_bytes;
  control().sample_interval_us = plan_.sample_interval_us;
  if (plan_.footprint) control().footprint = *plan_.footprint;
}

Supervisor::Event Supervisor::wait_until_ready() { return wait(set_up_limit_ns); }

bool Supervisor::is_ready(Event event) const {
  return event == Event::reported && control().ending == protocol::Ending::none;
}

void Supervisor::go() {
  if (!started_) {
    started_ = true;
    schedule_at_start_ = process_->schedule().value_or(Schedule());
    cpu_at_start_ = process_->cpu_ns();
    wall_at_start_ = read_clock(CLOCK_MONOTONIC);
  }
  go_.write_end.write_all("g", "to a solution");
  kill(child_->pid(), SIGCONT);
}

Supervisor::Event Supervisor::wait_for_end() { return wait(std::nullopt); }

int64_t Supervisor::allowed_ns() const {
  const int64_t faults_ns = program_.is_process() ? 0 : peak_kb_.value_or(0) * fault_allowance_ns_per_kb;
  return plan_.limits.time_ns + plan_.limits.time_ns / 20 + 10 * millisecond + faults_ns;
}

Supervisor::Event Supervisor::wait(std::optional<int64_t> fixed_allowance_ns) {
  // pond shares the core, so it seldom wakes during a preloaded program's timed run.
  const bool watches_memory = program_.is_process() || plan_.mode != Mode::timed;
  const int64_t interval = watches_memory ? memory_check_interval_ns
                                          : std::max(plan_.limits.time_ns / 16, memory_check_interval_ns);
  const int64_t wall_start = read_clock(CLOCK_MONOTONIC);
  int64_t wall = 0;
  int64_t cpu = 0;
  seen_lost_ns_ = seen_asleep_ns_ = 0;
  while (true) {
    const int64_t allowed = fixed_allowance_ns.value_or(allowed_ns());
    const bool is_in_doubt = is_disturbed(seen_lost_ns_, cpu) || (cpu > allowed && is_machine_crowded());
    const int64_t cpu_allowed = is_in_doubt ? with_benefit_of_doubt(allowed) : allowed;
    if (cpu > cpu_allowed) return stop(Event::out_of_time);
    if (const Event event = nap(std::min(interval, cpu_allowed - cpu + millisecond)); event != Event::none)
      return event;
    const int64_t wall_before = std::exchange(wall, read_clock(CLOCK_MONOTONIC) - wall_start);
    const int64_t cpu_before = std::exchange(cpu, cpu_ns());
    const int64_t away = (wall - wall_before) - (cpu - cpu_before);
    was_asleep_ = away > millisecond && process_->activity() != Activity::running;
    if (away > millisecond) (was_asleep_ ? seen_asleep_ns_ : seen_lost_ns_) += away;
    if (was_asleep_ && wall - seen_lost_ns_ > allowed + interval) return stop(Event::out_of_time);
    if (seen_lost_ns_ > 100 * allowed + 60 * second)
      throw ToolError("there is no verdict: other work leaves the solution almost none of its core");
    if (const Event event = watches_memory ? check_memory() : Event::none; event != Event::none) return event;
  }
}

Supervisor::Event Supervisor::nap(int64_t duration_ns, std::span<pollfd> others) {
  throw_if_interrupted();
  std::vector<pollfd> watched(others.begin(), others.end());
  watched.push_back({notify_.read_end.get(), POLLIN, 0});
  // The pipe closes a moment before the process ends.
  if (!notify_.read_end) duration_ns = millisecond / 20;
  const timespec timeout{duration_ns / second, duration_ns % second};
  ppoll(watched.data(), watched.size(), &timeout, nullptr);
  std::copy_n(watched.begin(), others.size(), others.begin());
  if (watched.back().revents != 0) {
    char byte = 0;
    if (read(notify_.read_end.get(), &byte, 1) == 1) return stop(Event::reported);
    notify_.read_end = Fd();
  }
  return child_->has_ended() ? Event::ended : Event::none;
}

Supervisor::Event Supervisor::check_memory() {
  peak_kb_ = std::max(peak_kb_, process_->peak_kb());
  // Only an ordinary process's peak is its memory. For the others this protects the machine.
  const bool exact = program_.is_process() && plan_.mode != Mode::instrumented;
  const int64_t most = exact ? plan_.limits.memory_bytes : 4 * plan_.limits.memory_bytes + 1024 * megabyte;
  return peak_kb_ > most / 1024 ? stop(Event::out_of_memory) : Event::none;
}

Supervisor::Event Supervisor::stop(Event cause) {
  schedule_at_end_ = process_->schedule();  // before the signal wakes it, and it queues again
  kill(child_->pid(), SIGSTOP);
  siginfo_t info{};
  TEMP_FAILURE_RETRY(waitid(P_PID, child_->pid(), &info, WSTOPPED | WEXITED | WNOWAIT));
  return info.si_code == CLD_STOPPED ? cause : Event::ended;
}

// How much of the time in which the program did not run was lost to other work.
int64_t Supervisor::lost_of(int64_t away_ns) const {
  if (control().ending != protocol::Ending::none && !control().slept) return away_ns;
  if (schedule_at_end_) {
    const int64_t other_threads_ns =
        cpu_ns() - (schedule_at_end_->running_ns - schedule_at_start_.running_ns);
    if (other_threads_ns < exchange_allowance_ns)
      return schedule_at_end_->queued_ns - schedule_at_start_.queued_ns;
  }
  return was_asleep_ ? seen_lost_ns_ : away_ns - seen_asleep_ns_;
}

void Supervisor::charge(Execution& execution, int64_t wall_ns) const {
  const int64_t away_ns = std::max<int64_t>(wall_ns - execution.cpu_ns, 0);
  execution.lost_ns = std::clamp<int64_t>(lost_of(away_ns), 0, away_ns);
  execution.time_ns =
      std::max({wall_ns - execution.lost_ns, execution.cpu_ns - exchange_allowance_ns, int64_t{1}});
}

Execution Supervisor::finish(Event event) {
  Execution execution{.started = started_, .control_block = control_block_};
  if (event == Event::out_of_time) execution.stopped_for = Execution::Stop::time;
  if (event == Event::out_of_memory) execution.stopped_for = Execution::Stop::memory;
  const bool reported = control().ending != protocol::Ending::none;
  int64_t wall_ns = reported ? control().time_ns : read_clock(CLOCK_MONOTONIC) - wall_at_start_;
  execution.cpu_ns = cpu_ns();
  if (event == Event::ended) schedule_at_end_ = process_->schedule();
  if (program_.is_process()) {
    if (plan_.mode != Mode::instrumented) execution.memory_kb = std::max(peak_kb_, process_->peak_kb());
    // Giving its memory back is part of an ordinary process's time.
    kill(child_->pid(), SIGKILL);
    siginfo_t info{};
    TEMP_FAILURE_RETRY(waitid(P_PID, child_->pid(), &info, WEXITED | WNOWAIT));
    const int64_t exit_ns = cpu_ns() - execution.cpu_ns;
    wall_ns += exit_ns;
    execution.exit_ns = exit_ns;
    if (schedule_at_end_) schedule_at_end_->running_ns += exit_ns;
    execution.cpu_ns = cpu_ns() - std::clamp<int64_t>(control().set_up_cpu_ns, 0, exchange_allowance_ns);
  }
  if (started_) charge(execution, wall_ns);
  const ExitStatus status = child_->finish();
  if (event == Event::ended) execution.own_exit = status;
  folder_->sort_output(output_, errors_);
  execution.output = Mapping(output_, Mapping::Access::read);
  execution.errors = Mapping(errors_, Mapping::Access::read);
  return execution;
}

}  // namespace pond
