// The carries of a decimal addition, with a digit to a byte.
#pragma once

#include "common/io/system.hpp"

// From the sums of two digits, up to 18 each, to digits. The units are in the last byte, and the total is
// below 10^24, so that the first eight bytes stay 0.
INLINE __m256i carry_digits(__m256i places) {
  // A binary carry runs towards higher addresses, so each group of eight digits is reversed. The top group
  // also moves to lane 0, where one exchange of halves brings it the carry from lane 2.
  constexpr long long low = 0x0001020304050607, high = 0x08090A0B0C0D0E0F, zeros = -1;
  const __m256i groups = _mm256_shuffle_epi8(places, _mm256_setr_epi64x(high, zeros, low, high));

  // With 246 added to each byte, a binary addition carries exactly where a decimal one does. A byte that has
  // carried holds its digit; any other is still 246 too large, and so negative.
  const auto carried = [&](__m256i x) { return _mm256_cmpgt_epi64(x, _mm256_set1_epi8(-1)); };
  __m256i sum = _mm256_add_epi64(groups, _mm256_set1_epi8(-10));
  sum = _mm256_sub_epi64(sum, _mm256_bsrli_epi128(carried(sum), 8));
  sum = _mm256_sub_epi64(sum, _mm256_permute2x128_si256(carried(sum), sum, 0x81));

  const __m256i digits = _mm256_min_epu8(sum, _mm256_add_epi8(sum, _mm256_set1_epi8(10)));
  return _mm256_shuffle_epi8(digits, _mm256_setr_epi64x(zeros, low, low, high));
}
