// Where the operands and products of the two outer levels live.
#pragma once

#include "common/quantised/levels.hpp"
#include "common/strassen_rules.hpp"

namespace quantised {

using strassen::Pair, strassen::Rule, strassen::rules;

INLINE __m256i signed_sum(const void* first, const void* second, __m256i signs) {
  return _mm256_add_epi8(load(first), _mm256_sign_epi8(load(second), signs));
}

// Past the cache, which saves reading the line first.
INLINE void stream(void* to, __m256i v) { _mm256_stream_si256(static_cast<__m256i*>(to), v); }

// A vector of integers modulo 2^16 or 2^32.
using Shorts = std::uint16_t __attribute__((vector_size(32)));
template <class Sum>
struct Ring {
  using Vector = Shorts;
};
template <>
struct Ring<std::uint32_t> {
  using Vector = Words;
};

constexpr int largest_size = 4096, plane_count = 49;

// Two levels turn the product into 49 products of planes of size N / 4. All planes are row-major; a row of
// a B plane is four rows of the matrix, interleaved byte by byte as the multiplier reads them.
//
// Product p overwrites the operands of product p - 1, which are finished with and still in the cache.
template <class Sum>
class Planes {
 public:
  static Byte* a(int p) { return slots[p + 1]; }
  static Byte* b(int p) { return slots[p + 1] + area; }
  static Sum* product(int p) { return reinterpret_cast<Sum*>(slots[p]); }

 private:
  static constexpr int area = largest_size * largest_size / 16;
  static constexpr int stagger = 384;  // keeps the same row of different planes in different cache sets
  alignas(4096) static inline Byte slots[plane_count + 1][area * sizeof(Sum) + stagger];
};

}  // namespace quantised
