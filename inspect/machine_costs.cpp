#include "inspect/machine_costs.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "judge_sim/run/process_watch.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

// Other work can only add to a time, so the least of a few counts.
template <class Work>
double least_cpu_ns(const Work& work) {
  constexpr int attempts = 4;
  int64_t least_ns = INT64_MAX;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const int64_t start_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    work();
    least_ns = std::min(least_ns, read_clock(CLOCK_THREAD_CPUTIME_ID) - start_ns);
  }
  return static_cast<double>(least_ns);
}

// An addition that waits for the one before takes one cycle on every CPU.
double measure_cycle_ns() {
  constexpr int passes = 10'000, additions = 100;
  const auto add = [] {
    uint64_t sum = 1;
    for (int pass = 0; pass < passes; ++pass) {
#if defined(__x86_64__)
      asm volatile(".rept %c1\n add %0, %0\n .endr" : "+r"(sum) : "i"(additions));
#else
      asm volatile(".rept %c1\n add %0, %0, %0\n .endr" : "+r"(sum) : "i"(additions));
#endif
    }
  };
  return least_cpu_ns(add) / (passes * additions);
}

double measure_page_ns(int advice) {
  constexpr size_t page_bytes = 4 << 10, huge_bytes = 2 << 20, pages = 1024;
  constexpr size_t mapped_bytes = pages * page_bytes + huge_bytes;  // with room to align
  const auto touch = [&] {
    void* const mapped =
        mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw_errno("allocate memory");
    madvise(mapped, mapped_bytes, advice);
    volatile char* const aligned =
        static_cast<char*>(mapped) + -reinterpret_cast<uintptr_t>(mapped) % huge_bytes;
    for (size_t page = 0; page < pages; ++page) aligned[page * page_bytes] = 1;
    munmap(mapped, mapped_bytes);
  };
  return least_cpu_ns(touch) / pages;
}

}  // namespace

const MachineCosts& machine_costs() {
  static const MachineCosts costs{measure_cycle_ns(), measure_page_ns(MADV_NOHUGEPAGE),
                                  measure_page_ns(MADV_HUGEPAGE)};
  return costs;
}

}  // namespace pond
