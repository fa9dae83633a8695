// Rounding [-1, 1] to small integers: x is about (q + centre) / scale.
#pragma once

#include "common/avx2.hpp"

namespace knob {
constexpr int levels = 32;  // values that an input is rounded to
}
static_assert(knob::levels >= 2, "rounding needs two levels");

namespace quantised {

using avx2::line_bytes, avx2::vector_bytes;
using avx2::load, avx2::load_floats, avx2::store, avx2::sum_of_lanes, avx2::Words;
using Byte = std::int8_t;
using Word = std::uint32_t;

constexpr int lowest = -(knob::levels / 2), highest = lowest + knob::levels - 1;
constexpr float scale = knob::levels / 2.0f;
constexpr float centre = knob::levels % 2 == 0 ? 0.5f : 0.0f;

// Eight values of q. The factor is a hair under `scale`, so that ±1 round inward and nothing needs clamping.
INLINE __m256i quantise(__m256 x) {
  return _mm256_cvtps_epi32(
      _mm256_fmsub_ps(x, _mm256_set1_ps(scale * (1 - 0x1p-20f)), _mm256_set1_ps(centre)));
}

// Each half of the result holds four bytes from that half of q[0], then of q[1], and so on. Saturates.
INLINE __m256i narrow(const __m256i (&q)[4]) {
  return _mm256_packs_epi16(_mm256_packs_epi32(q[0], q[1]), _mm256_packs_epi32(q[2], q[3]));
}

// Expanding the sum of (qa + centre)(qb + centre) leaves the integer product and one offset each for the row
// of A and the column of B. This is that offset, for n values of q that add up to `sum`.
inline float offset(int n, int sum) { return centre * (sum + centre * n / 2); }

// From the integer product to C, for one float or for a vector of them.
template <class Floats>
INLINE Floats dequantise(Floats product, float row_offset, Floats column_offset) {
  return (product + row_offset + column_offset) * (1 / (scale * scale));
}

}  // namespace quantised
