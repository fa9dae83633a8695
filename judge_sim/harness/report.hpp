// How a run ends. However it does, the harness reports to pond and waits to be killed, so that pond can still
// look at the process. Exits reach it through the filter of call_filter.hpp, and crashes as signals.
#pragma once

#include <elf.h>
#include <sys/stat.h>
#include <unwind.h>

#include <cerrno>
#include <csignal>

#include "sampling.hpp"
#include "system.hpp"

namespace pond::harness {

using protocol::Ending;
using protocol::Mode;
using SignalHandler = void (*)(int, siginfo_t*, void*);

inline Usage usage_at_start;
inline uintptr_t stack_bottom;  // 0 if the stack has no limit

inline void notify_and_wait() {
  char byte = 0;
  system_call(SYS_write, protocol::notify_fd, &byte, 1);
  while (system_call(SYS_read, protocol::go_fd, &byte, 1) == -EINTR) {
  }
}

[[noreturn]] inline void wait_to_be_killed() {
  while (true) notify_and_wait();
}

inline void stop_clock(Ending ending, int code) {
  control().time_ns = read_clock(CLOCK_MONOTONIC) - control().start_ns;
  const Usage used = usage();
  control().page_faults = used.page_faults - usage_at_start.page_faults;
  control().slept = used.sleeps > usage_at_start.sleeps;
  control().ending = ending;
  control().code = code;
}

inline void add_frame(uintptr_t address) {
  const bool moved = reinterpret_cast<const Elf64_Ehdr*>(__ehdr_start)->e_type != ET_EXEC;
  control().frames[control().frame_count++] =
      address - (moved ? reinterpret_cast<uintptr_t>(__ehdr_start) : 0);
}

[[noreturn]] inline void crash(int signal, uintptr_t counter) {
  if (control().frame_count > 0) wait_to_be_killed();  // the walk below met a broken stack, and crashed too
  stop_clock(Ending::signalled, signal);
  add_frame(counter);
  const auto visit = [](_Unwind_Context* frame, void*) {
    if (control().frame_count >= protocol::most_frames) return _URC_END_OF_STACK;
    int interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    add_frame(interrupted ? address : address - 1);  // within the call
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, nullptr);
  wait_to_be_killed();
}

// A program that has switched to a stack of its own is below the bottom too, but there its stack pointer is
// in mapped memory.
inline bool stack_overflowed(uintptr_t stack_pointer, uintptr_t fault) {
  constexpr uintptr_t reach = 1 << 16;  // of a push or a probe, below the stack pointer
  if (stack_pointer >= stack_bottom || fault >= stack_bottom || fault + reach < stack_pointer) return false;
  const size_t page = page_size();
  return stack_bottom - stack_pointer < 2 * protocol::guard_bytes ||
         system_call(SYS_mincore, stack_pointer / page * page, page, control().scratch) == -ENOMEM;
}

[[noreturn]] inline void on_fault(int signal, siginfo_t* info, void* context) {
  const Registers registers(context);
  if (control().frame_count == 0) {
    control().fault_address = reinterpret_cast<uintptr_t>(info->si_addr);
    if (signal == SIGSEGV && stack_overflowed(registers.stack(), control().fault_address))
      control().boundary = protocol::Boundary::stack;
  }
  if (signal != SIGTRAP) crash(signal, registers.counter());
  __builtin_memcpy(&control().trap_tag, reinterpret_cast<const void*>(registers.counter()), 2);
  crash(signal, registers.counter() - 1);
}

// Too much on stderr is dropped. Too much on stdout ends the run.
inline void on_file_too_large(int signal, siginfo_t*, void*) {
  struct stat output{};
  system_call(SYS_fstat, 1, &output);
  if (static_cast<uint64_t>(output.st_size) <= control().output_limit) return;
  stop_clock(Ending::signalled, signal);
  wait_to_be_killed();
}

inline void handle(int signal, SignalHandler handler) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | (signal == SIGALRM ? 0 : SA_NODEFER);
  sigaction(signal, &action, nullptr);
}

inline void handle_signals(SignalHandler on_system_call) {
  const stack_t stack{control().signal_stack, 0, sizeof control().signal_stack};
  system_call(SYS_sigaltstack, &stack, nullptr);
  static constexpr int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  for (const int signal : faults) handle(signal, on_fault);
  handle(SIGSYS, on_system_call);
  handle(SIGXFSZ, on_file_too_large);
  if (control().mode == Mode::sampled) handle(SIGALRM, on_timer);
}

// A program may handle and block any signal but SIGSYS, which the harness lives by.
constexpr uint64_t harness_signal = uint64_t{1} << (SIGSYS - 1);

// The mask to change is the one that the return from this signal restores.
inline long answer_sigprocmask(Registers& registers) {
  uint64_t& blocked = registers.blocked_signals();
  const uint64_t before = blocked;
  if (const auto* given = reinterpret_cast<const uint64_t*>(registers.argument(1))) {
    const long how = registers.argument(0);
    if (how == SIG_BLOCK) blocked |= *given;
    if (how == SIG_UNBLOCK) blocked &= ~*given;
    if (how == SIG_SETMASK) blocked = *given;
    blocked &= ~harness_signal;
  }
  if (auto* old = reinterpret_cast<uint64_t*>(registers.argument(2))) *old = before;
  return 0;
}

inline long refuse(int call) {
  if (control().refused_call == 0) control().refused_call = call + 1;
  return -EPERM;
}

}  // namespace pond::harness
