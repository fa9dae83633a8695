// The profiler's side in the program: a timer's signal, whose handler notes what the program was doing.
//
// A signal that falls due in the kernel arrives as the program returns from there, and the registers then
// tell which way it went in. So the kernel's time is seen without any right to sample the kernel.
#pragma once

#include <sys/time.h>

#include <csignal>

#include "system.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker defines them
extern "C" char __ehdr_start[], _etext[];

namespace pond::harness {

inline int64_t timer_us;  // what the timer was last set to

// The timer is set anew for each sample, so that the handler's own time is in no interval. A fixed interval
// would then fall into step with a loop of work and system calls, and might never see the work. So each step
// of time has the same chance to end the interval.
inline void set_sample_timer() {
  constexpr int mean_steps = 8;
  static uint64_t random = 0;
  if (random == 0) random = read_clock(CLOCK_MONOTONIC);
  timer_us = 0;
  do {
    timer_us += control().sample_interval_us / mean_steps;
    random = random * 6364136223846793005 + 1442695040888963407;
  } while ((random >> 32) % mean_steps != 0);
  const itimerval once{{0, 0}, {0, timer_us}};
  system_call(SYS_setitimer, ITIMER_REAL, &once, nullptr);
}

inline protocol::Progress read_progress() {
  return {read_clock(CLOCK_MONOTONIC), read_clock(CLOCK_THREAD_CPUTIME_ID), usage().page_faults};
}

inline void note_progress(protocol::Sample& sample) {
  const protocol::Progress before = control().last_progress, now = read_progress();
  control().last_progress = now;
  const int64_t wall_ns = now.wall_ns - before.wall_ns, cpu_ns = now.cpu_ns - before.cpu_ns;
  const bool is_one_thread = cpu_ns >= 0 && cpu_ns <= wall_ns;  // each has a clock of its own
  const int64_t ran_us = (is_one_thread ? cpu_ns : wall_ns) / 1000;
  // As if the timer had been set to the mean interval; 0 if the program did not run for all of it.
  sample.ran_us = ran_us < timer_us ? 0 : ran_us - timer_us + control().sample_interval_us;
  sample.page_faults = now.page_faults - before.page_faults;
}

// No unwinder is safe in a signal handler. So this keeps every word near the top of the stack that points
// into the program's code, and pond works out which of them are live return addresses.
inline void note_callers(protocol::Sample& sample, uintptr_t stack_pointer) {
  constexpr size_t page = 4096, most_pages = 4;
  const auto code = reinterpret_cast<uintptr_t>(__ehdr_start), code_end = reinterpret_cast<uintptr_t>(_etext);
  uintptr_t word = round_up(stack_pointer, sizeof word);
  for (size_t pages = 0; pages < most_pages; ++pages) {
    unsigned char resident = 0;  // inline assembly may use the stack pointer for something else
    const uintptr_t start = word / page * page;
    if (system_call(SYS_mincore, start, page, &resident) != 0) return;
    if (resident % 2 == 0) word = start + page;
    for (; word < start + page; word += sizeof word) {
      const uintptr_t value = *reinterpret_cast<const uintptr_t*>(word);
      if (value <= code || value >= code_end) continue;
      sample.callers[sample.caller_count++] = value - code;
      if (sample.caller_count == protocol::Sample::most_callers) return;
    }
  }
}

#if defined(__x86_64__)
// The result has replaced the number, but a C library loads that just before its `syscall` instruction.
inline int number_of_finished_call(const Registers& registers) {
  const auto* call = reinterpret_cast<const unsigned char*>(registers.counter()) - 2;
  if (call[-2] == 0x31 && call[-1] == 0xC0) return SYS_read;                                // xor %eax, %eax
  if (call[-5] == 0xB8 && call[-2] == 0 && call[-1] == 0) return call[-4] | call[-3] << 8;  // mov $N, %eax
  const bool gave_address = registers.call_number() > INT32_MAX;
  return gave_address ? SYS_mmap : protocol::Sample::unknown_call;
}

inline void note_kernel_entry(protocol::Sample& sample, const Registers& registers) {
  using Place = protocol::Sample::Place;
  if (registers.was_faulting() && sample.page_faults > 0) sample.place = Place::page_fault;
  if (!registers.is_after_call()) return;
  sample.place = Place::system_call;
  sample.call = number_of_finished_call(registers);
  sample.result = registers.call_number();
  long descriptor = registers.argument(0);
  if (sample.call == SYS_mmap)
    descriptor = registers.argument(3) & MAP_ANONYMOUS ? -1 : registers.argument(4);
  sample.descriptor = descriptor >= 0 && descriptor <= INT16_MAX ? descriptor : -1;
}

// Linux gives the signal to the first thread even while that waits for another. If it goes on waiting inside
// the handler, where the signal is blocked, the threads that work get the samples.
inline bool finishes_wait_for_thread(Registers& registers) {
  if (!registers.will_restart_call() || registers.call_number() != SYS_futex) return false;
  set_sample_timer();
  registers.set_result(registers.repeat_call(SYS_futex));
  registers.skip(2);
  return true;
}
#else
inline void note_kernel_entry(protocol::Sample&, const Registers&) {}
inline bool finishes_wait_for_thread(Registers&) { return false; }
#endif

inline void on_timer(int, siginfo_t*, void* context) {
  if (control().ending != protocol::Ending::none || control().sample_count >= protocol::most_samples) return;
  Registers registers(context);
  if (finishes_wait_for_thread(registers)) return;
  protocol::Sample& sample = control().samples[control().sample_count++];
  sample.counter = registers.counter();
  note_progress(sample);
  note_kernel_entry(sample, registers);
  note_callers(sample, registers.stack());
  control().last_progress.page_faults = usage().page_faults;  // writing the sample may have taken one
  set_sample_timer();
}

inline void start_sampling() {
  if (control().mode != protocol::Mode::sampled) return;
  control().last_progress = read_progress();
  set_sample_timer();
}

}  // namespace pond::harness
