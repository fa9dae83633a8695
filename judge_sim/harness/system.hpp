// The harness's access to the kernel. It goes around the C library, whose functions a solution may replace,
// and which is not ready when the heap is first used.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <cstddef>

#include "protocol.hpp"

namespace pond::harness {

// Returns -errno on failure.
inline long raw_call(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0) {
#if defined(__x86_64__)
  register long r10 asm("r10") = d, r8 asm("r8") = e, r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 asm("x8") = number, x0 asm("x0") = a, x1 asm("x1") = b, x2 asm("x2") = c;
  register long x3 asm("x3") = d, x4 asm("x4") = e, x5 asm("x5") = f;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
#else
#error "pond runs solutions on x86-64 and AArch64"
#endif
}

template <class... Arguments>
long system_call(long number, Arguments... arguments) {
  return raw_call(number, (long)arguments...);
}

// The registers of the code that a signal interrupted.
class Registers {
 public:
  explicit Registers(void* context) : machine_(static_cast<ucontext_t*>(context)->uc_mcontext) {}

#if defined(__x86_64__)
  uint64_t counter() const { return machine_.gregs[REG_RIP]; }
  uint64_t stack() const { return machine_.gregs[REG_RSP]; }
  long argument(int i) const {
    constexpr int registers[] = {REG_RDI, REG_RSI, REG_RDX};
    return machine_.gregs[registers[i]];
  }
  void set_result(long value) { machine_.gregs[REG_RAX] = value; }
#else
  uint64_t counter() const { return machine_.pc; }
  uint64_t stack() const { return machine_.sp; }
  long argument(int i) const { return machine_.regs[i]; }
  void set_result(long value) { machine_.regs[0] = value; }
#endif

 private:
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

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

}  // namespace pond::harness
