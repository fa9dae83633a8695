// What fast I/O needs of the system and of the compiler.
#pragma once

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>

#include "common/avx2.hpp"

#pragma GCC target("bmi,bmi2,popcnt")

namespace io {

// duck.ac keeps the standard streams in memory, and tells a program where. Each buffer starts a page.
struct DirectBuffers {
  std::uint64_t version;
  const char* input;
  std::uint64_t input_size;
  char* output;
  std::uint64_t output_capacity, output_size;
};

// Null anywhere else.
inline DirectBuffers* direct_buffers() {
  constexpr unsigned long key = 0x6b637564;  // "duck"
  return reinterpret_cast<DirectBuffers*>(getauxval(key));
}

template <class T>
constexpr bool is_number = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// How many numbers are converted at once.
template <class T>
constexpr int lanes = sizeof(__m256i) / sizeof(T);

using avx2::Words;
using Longs = std::uint64_t __attribute__((vector_size(32)));

INLINE __m256i load_bytes(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

INLINE __m256i load_halves(const __m128i* low, const __m128i* high) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}

// A value that the compiler cannot see. gcc would replace one multiplication by many shifts and additions,
// and when registers run out it would build the vector again in each pass of a loop.
INLINE __m256i constant(int value) {
  __m256i hidden = _mm256_set1_epi32(value);
  asm("" : "+x"(hidden));
  return hidden;
}

// Each lane's low 32 bits, times the factor.
INLINE Longs times(Longs x, std::uint32_t factor) {
  return Longs(_mm256_mul_epu32(__m256i(x), constant(int(factor))));
}

// For lanes below 10^4, and modulo 2^64.
INLINE Longs times_1e16(Longs x) {
  constexpr std::uint32_t five_to_the_8th = 390'625;
  return times(times(x, five_to_the_8th), five_to_the_8th) << 16;
}

}  // namespace io
