// Linked into every solution. It takes control before the static constructors, and never gives the process
// back: however the run ends, it reports to pond and waits to be killed. protocol.hpp has the exchange.
//
// POND_FUNCTION is defined for a function problem, whose driver runs in place of any main.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unwind.h>

#include <csignal>
#include <ctime>
#include <initializer_list>

#include "footprint.hpp"

#ifdef POND_FUNCTION
#include "arrays.hpp"
#endif

namespace pond::harness {
namespace {

using protocol::Ending;
using protocol::Mode;

Regions regions;
int64_t start_time;
int64_t start_faults;

int64_t now() {
  timespec time{};
  system_call(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

int64_t page_faults() {
  rusage usage;
  usage.ru_minflt = usage.ru_majflt = 0;
  system_call(SYS_getrusage, RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

void notify_and_wait() {
  char byte = 0;
  system_call(SYS_write, protocol::notify_fd, &byte, 1);
  while (system_call(SYS_read, protocol::go_fd, &byte, 1) == -EINTR) {
  }
}

void stop_clock(Ending ending, int code) {
  control().time_ns = now() - start_time;
  control().page_faults = page_faults() - start_faults;
  control().ending = ending;
  control().code = code;
}

[[noreturn]] void finish(Ending ending, int code) {
  stop_clock(ending, code);
  if (control().mode == Mode::survey) regions.record(control().footprint);
  if (control().mode == Mode::instrumented) system_call(SYS_exit_group, code);
  while (true) notify_and_wait();
}

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void*) {
  if (control().frame_count >= protocol::most_frames) return _URC_END_OF_STACK;
  int interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
  control().frames[control().frame_count++] = interrupted ? address : address - 1;  // within the call
  return _URC_NO_REASON;
}

[[noreturn]] void crash(int signal, uint64_t counter) {
  if (control().frame_count == 0) {  // otherwise the walk below met a broken stack, and crashed in its turn
    stop_clock(Ending::signalled, signal);
    control().frames[control().frame_count++] = counter;
    _Unwind_Backtrace(add_frame, nullptr);
  }
  while (true) notify_and_wait();
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const uint64_t counter = Registers(context).counter();
  if (control().frame_count == 0) {
    control().fault_address = reinterpret_cast<uintptr_t>(info->si_addr);
    control().stack_pointer = Registers(context).stack();
  }
  if (signal == SIGTRAP) __builtin_memcpy(&control().trap_tag, reinterpret_cast<const void*>(counter), 2);
  crash(signal, signal == SIGTRAP ? counter - 1 : counter);
}

// The sandbox turns every system call that it does not list into this signal. As on the judge, the call fails
// and the program goes on.
void on_system_call(int, siginfo_t* info, void* context) {
  Registers registers(context);
  switch (info->si_syscall) {
    case SYS_exit:
    case SYS_exit_group: finish(Ending::exited, registers.argument(0) & 0xFF);
    case SYS_tkill: crash(registers.argument(1), registers.counter());
    case SYS_tgkill: crash(registers.argument(2), registers.counter());
    case SYS_newfstatat:  // glibc's fstat: a descriptor and an empty path
      if (*reinterpret_cast<const char*>(registers.argument(1)) != 0) break;
      registers.set_result(system_call(SYS_fstat, registers.argument(0), registers.argument(2)));
      return;
    default: break;
  }
  if (control().refused_call == 0) control().refused_call = info->si_syscall + 1;
  registers.set_result(-EPERM);
}

// Too much on stderr is dropped. Too much on stdout ends the run.
void on_file_too_large(int signal, siginfo_t*, void*) {
  struct stat output{};
  system_call(SYS_fstat, 1, &output);
  if (static_cast<uint64_t>(output.st_size) > control().output_limit) finish(Ending::signalled, signal);
}

void on_timer(int, siginfo_t*, void* context) {
  if (control().ending == Ending::none && control().sample_count < protocol::most_samples)
    control().samples[control().sample_count++] = Registers(context).counter();
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | (signal == SIGALRM ? 0 : SA_NODEFER);
  sigaction(signal, &action, nullptr);
}

void handle_signals() {
  const stack_t stack{control().signal_stack, 0, sizeof control().signal_stack};
  system_call(SYS_sigaltstack, &stack, nullptr);
  touch_for_writing(stack.ss_sp, stack.ss_size);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) handle(signal, on_fault);
  handle(SIGSYS, on_system_call);
  handle(SIGXFSZ, on_file_too_large);
  handle(SIGALRM, on_timer);
}

void map_arrays([[maybe_unused]] char** parameters) {
#ifdef POND_FUNCTION
  // A survey's writes make private copies of pages, which is how they are counted.
  const bool survey = control().mode == Mode::survey;
  pond::harness::parameters = parameters;
  arrays.fd = protocol::arrays_fd;
  arrays.sharing = survey ? MAP_PRIVATE : MAP_SHARED | MAP_POPULATE;
  detail::construct();
  system_call(SYS_close, arrays.fd);
  for (const PlacedArray& array : arrays) {
    control().array_addresses[&array - arrays.list] = reinterpret_cast<uintptr_t>(array.pages);
    if (!survey) touch_for_writing(array.pages, array.span);
  }
#endif
}

void start(int, char** arguments, char**) {
  const Mode mode = control().mode;
  if (mode != Mode::instrumented) {
    handle_signals();
    heap.grow(0);
    regions.locate();
  }
  map_arrays(arguments + 1);
  if (mode == Mode::timed || mode == Mode::sampled) {
    touch_program_image();
    regions.touch(control().footprint);
  }
  notify_and_wait();
  if (mode == Mode::sampled) {
    const timeval interval{0, static_cast<long>(control().sample_interval_us)};
    const itimerval timer{interval, interval};
    system_call(SYS_setitimer, ITIMER_REAL, &timer, nullptr);
  }
  start_faults = page_faults();
  start_time = now();
}

[[gnu::section(".preinit_array"), gnu::used]] void (*const before_constructors)(int, char**, char**) = start;

}  // namespace
}  // namespace pond::harness

#ifdef POND_FUNCTION
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): linked with --wrap=main
extern "C" int __wrap_main() {
  pond::detail::call();
  pond::harness::finish(pond::protocol::Ending::returned, 0);
}
#endif
