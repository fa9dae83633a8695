// The harness's access to the kernel. It goes around the C library, whose functions a solution may replace,
// and which is not ready when the heap is first used.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstddef>
#include <ctime>

#include "protocol.hpp"

// All the harness's system calls come from one instruction, by which its own filter knows them.
extern "C" long pond_system_call(long number, long a, long b, long c, long d, long e, long f);
extern "C" const char pond_after_system_call[];

asm(R"(
  .pushsection .text
  .type pond_system_call, %function
pond_system_call:
  .cfi_startproc
)"
#if defined(__x86_64__)
    R"(
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
  mov %rcx, %rdx
  mov %r8, %r10
  mov %r9, %r8
  mov 8(%rsp), %r9
  syscall
)"
#elif defined(__aarch64__)
    R"(
  mov x8, x0
  mov x0, x1
  mov x1, x2
  mov x2, x3
  mov x3, x4
  mov x4, x5
  mov x5, x6
  svc 0
)"
#else
#error "pond runs solutions on x86-64 and AArch64"
#endif
    R"(
pond_after_system_call:
  ret
  .cfi_endproc
  .size pond_system_call, . - pond_system_call
  .popsection
)");

namespace pond::harness {

// Returns -errno on failure.
template <class... Arguments>
long system_call(long number, Arguments... arguments) {
  const long all[6] = {(long)arguments...};
  return pond_system_call(number, all[0], all[1], all[2], all[3], all[4], all[5]);
}

inline int64_t read_clock(clockid_t clock) {
  timespec time{};
  system_call(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

struct Usage {
  int64_t page_faults;
  int64_t sleeps;
};

inline Usage usage() {
  rusage kernels;
  kernels.ru_minflt = kernels.ru_majflt = kernels.ru_nvcsw = 0;
  system_call(SYS_getrusage, RUSAGE_SELF, &kernels);
  return {kernels.ru_minflt + kernels.ru_majflt, kernels.ru_nvcsw};
}

// The registers of the code that a signal interrupted.
class Registers {
 public:
  explicit Registers(void* context)
      : context_(*static_cast<ucontext_t*>(context)), machine_(context_.uc_mcontext) {}

  uint64_t& blocked_signals() { return *reinterpret_cast<uint64_t*>(&context_.uc_sigmask); }

  // Makes the system call that the code wanted to make.
  long repeat_call(long number) const {
    return system_call(number, argument(0), argument(1), argument(2), argument(3), argument(4), argument(5));
  }

#if defined(__x86_64__)
  uint64_t counter() const { return machine_.gregs[REG_RIP]; }
  uint64_t stack() const { return machine_.gregs[REG_RSP]; }
  long argument(int i) const {
    constexpr int registers[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
    return machine_.gregs[registers[i]];
  }
  void set_result(long value) { machine_.gregs[REG_RAX] = value; }
  long call_number() const { return machine_.gregs[REG_RAX]; }
  void skip(size_t bytes) { machine_.gregs[REG_RIP] += bytes; }

  // `syscall` leaves the address that follows it in rcx. To restart a call, Linux steps back onto it.
  bool is_after_call() const { return machine_.gregs[REG_RCX] == machine_.gregs[REG_RIP]; }
  bool will_restart_call() const { return machine_.gregs[REG_RCX] == machine_.gregs[REG_RIP] + 2; }

  // The CPU saves its flags with the resume flag set at a fault, but not at an interrupt, unless that comes
  // in the middle of a repeated string instruction.
  bool was_faulting() const {
    constexpr long resume_flag = 1 << 16;
    return (machine_.gregs[REG_EFL] & resume_flag) != 0;
  }
#else
  uint64_t counter() const { return machine_.pc; }
  uint64_t stack() const { return machine_.sp; }
  long argument(int i) const { return machine_.regs[i]; }
  void set_result(long value) { machine_.regs[0] = value; }
#endif

 private:
  ucontext_t& context_;
  mcontext_t& machine_;
};

inline char* map(void* where, size_t bytes, int protection, int flags, int fd = -1, size_t offset = 0) {
  const long result = system_call(SYS_mmap, where, bytes, protection, flags, fd, offset);
  return result < 0 && result > -4096 ? nullptr : reinterpret_cast<char*>(result);
}

inline char* reserve(size_t bytes, int protection) {
  return map(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
}

inline protocol::Control& control() {
  static char* block = nullptr;
  if (!block)
    block = map(nullptr, sizeof(protocol::Control), PROT_READ | PROT_WRITE, MAP_SHARED, protocol::control_fd);
  return *reinterpret_cast<protocol::Control*>(block);
}

inline size_t page_size() { return sysconf(_SC_PAGESIZE); }

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

}  // namespace pond::harness
