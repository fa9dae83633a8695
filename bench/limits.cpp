// How long this machine needs at the least, in a probe's words.
//
//   limits copy BYTES     for a memcpy
//   limits fma VECTORS    for that many independent 256-bit multiply-adds
#include <immintrin.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

namespace {

template <class Work>
double least_ms(Work work) {
  double times[9];
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  return *std::min_element(times, times + 9);
}

double copy_ms(std::size_t bytes) {
  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  return least_ms([&] {
    std::memcpy(to.data(), from.data(), bytes);
    asm volatile("" ::"r"(to.data()) : "memory");
  });
}

double fma_ms(double count) {
  constexpr int passes = 5'000'000, chains = 12;
  const double sample = least_ms([] {
    for (int pass = 0; pass < passes; ++pass)
      asm volatile(
          ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n vfmadd231pd %0, %0, %%ymm\\n\n.endr" ::"x"(_mm256_setzero_pd())
          : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11");
  });
  return sample * count / passes / chains;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const double amount = std::atof(argv[2]);
  std::printf("least %.6f ms\n", std::string_view(argv[1]) == "copy" ? copy_ms(amount) : fma_ms(amount));
}
