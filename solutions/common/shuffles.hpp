// Transposes within the halves of vectors.
#pragma once

#include "common/avx2.hpp"

namespace avx2 {

// The same half of each of these vectors makes a square of bytes or of 32-bit values; both squares are
// transposed. Each round is a perfect shuffle, which moves one bit of the index from the row to the column.
template <int Side>
INLINE void transpose_halves(__m256i* rows) {
  static_assert(Side == 4 || Side == 16);
  UNROLLED for (int round = 1; round < Side; round *= 2) {
    __m256i next[Side];
    UNROLLED for (int i = 0; i < Side / 2; ++i) {
      const __m256i x = rows[i], y = rows[i + Side / 2];
      next[2 * i] = Side == 4 ? _mm256_unpacklo_epi32(x, y) : _mm256_unpacklo_epi8(x, y);
      next[2 * i + 1] = Side == 4 ? _mm256_unpackhi_epi32(x, y) : _mm256_unpackhi_epi8(x, y);
    }
    UNROLLED for (int i = 0; i < Side; ++i) rows[i] = next[i];
  }
}

// Four floats from each address.
INLINE __m256 load_halves(const float* low, const float* high) {
  return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

}  // namespace avx2
