// Turns on AVX2 and FMA, which the judge's flags do not. Include it after the standard headers: gcc cannot
// inline between their templates when only some were compiled for the wider target.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <numeric>
#include <type_traits>
#include <utility>

#pragma GCC target("avx2,fma")
#include <immintrin.h>

// At -O2 gcc neither unrolls nor inlines enough to keep an array of accumulators in registers.
#define UNROLLED _Pragma("GCC unroll 32")
#define INLINE inline __attribute__((always_inline))

namespace avx2 {

constexpr int vector_bytes = 32, line_bytes = 64;

using Words = std::uint32_t __attribute__((vector_size(32)));  // arithmetic modulo 2^32

// Addresses are multiples of 32.
INLINE __m256i load(const void* from) { return _mm256_load_si256(static_cast<const __m256i*>(from)); }
INLINE void store(void* to, __m256i v) { _mm256_store_si256(static_cast<__m256i*>(to), v); }

// Any address. With gcc 9's default tuning, _mm256_loadu_* and _mm256_storeu_* are split in two.
INLINE __m256 load_floats(const float* from) {
  return __m256(_mm256_lddqu_si256(reinterpret_cast<const __m256i*>(from)));
}
INLINE void store_anywhere(void* to, __m256i v) {
  asm("vmovdqu %1, %0" : "=m"(*static_cast<__m256i_u*>(to)) : "x"(v));
}

// Asks for every line of a range, into L2.
template <int Size>
INLINE void prefetch(const void* from) {
  UNROLLED for (int i = 0; i < Size; i += line_bytes) {
    __builtin_prefetch(static_cast<const char*>(from) + i, 0, 2);
  }
}

template <class Vector>
INLINE auto sum_of_lanes(Vector v) {
  auto sum = v[0];
  UNROLLED for (unsigned i = 1; i < sizeof v / sizeof sum; ++i) sum += v[i];
  return sum;
}

}  // namespace avx2
