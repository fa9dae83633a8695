// The square blocks that aggregation works on, in the order of bytes that its micro-kernel needs. Blocks of
// one kind are added byte by byte, whatever that order is.
#pragma once

#include "mmmf4k/quantised/aggregated/sizes.hpp"

namespace quantised::aggregated {

// Signed bytes, two vectors for each pair of rows. The multiplier adds terms 0 and 1 of a step in one 16-bit
// lane, and terms 2 and 3 in the next. Rows r and s trade the second half of every step:
//
//     16-bit lane    0        1        2        3
//     straight       r: 0,1   s: 2,3   r: 4,5   s: 6,7   ...
//     crossed        s: 0,1   r: 2,3   s: 4,5   r: 6,7   ...
//
// One shuffle and one addition then finish both rows, where vphaddw takes two shuffles.
struct alignas(line_bytes) Left {
  static constexpr bool is_signed = true;
  __m256i vectors[block_vectors];
};

// Unsigned bytes, group after group. Each 32-bit lane of a group is a column, and each of its vectors a
// diagonal: vector t has step (lane + t) % 8. So vector t meets a row of Left that is turned by t steps.
//
//     32-bit lane    0        1        ...   7
//     vector 0       step 0   step 1   ...   step 7
//     vector 1       step 1   step 2   ...   step 0
struct alignas(line_bytes) Right {
  static constexpr bool is_signed = false;
  __m256i vectors[block_vectors];
};

// 16-bit sums: strip after strip, and in each strip group after group. A vector is a row pair of a group,
// woven: r0 s0 r1 s1 ... r7 s7. A block is in one piece, since spread over pages it slows the loop by 3%.
struct alignas(line_bytes) Product {
  __m256i vectors[strips][strip_vectors];
};

// From the sums of a straight and a crossed vector to r's sums in the even lanes, and s's in the odd ones.
INLINE __m256i join(__m256i straight, __m256i crossed) {
  const __m256i swap_neighbours =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
  return _mm256_add_epi16(straight, _mm256_shuffle_epi8(crossed, swap_neighbours));
}

// Packs a block whose rows lie `pitch` apart.
INLINE void pack(const Byte* corner, int pitch, Left& block) {
  constexpr int odd_lanes = 0b10101010;
  UNROLLED for (int row = 0; row < block_side; row += 2) {
    const __m256i r = load(corner + row * pitch), s = load(corner + (row + 1) * pitch);
    block.vectors[row] = _mm256_blend_epi16(r, s, odd_lanes);
    block.vectors[row + 1] = _mm256_blend_epi16(s, r, odd_lanes);
  }
}

// In the lanes of the mask, each vector takes the step that lay Distance vectors further on.
template <int Distance, int LaneMask>
INLINE void raise_lanes(__m256i (&group)[steps]) {
  __m256i raised[steps];
  UNROLLED for (int t = 0; t < steps; ++t) {
    raised[t] = _mm256_blend_epi32(group[t], group[(t + Distance) % steps], LaneMask);
  }
  UNROLLED for (int t = 0; t < steps; ++t) group[t] = raised[t];
}

// Packs a block whose steps, as strassen.hpp draws them, lie `pitch` apart.
INLINE void pack(const Byte* corner, int pitch, Right& block) {
  for (int g = 0; g < groups; ++g) {
    __m256i group[steps];
    UNROLLED for (int t = 0; t < steps; ++t) group[t] = load(corner + t * pitch + g * vector_bytes);
    raise_lanes<1, 0b10101010>(group);  // each lane rises by its number, one bit at a time
    raise_lanes<2, 0b11001100>(group);
    raise_lanes<4, 0b11110000>(group);
    UNROLLED for (int t = 0; t < steps; ++t) block.vectors[g * steps + t] = group[t];
  }
}

// One row of a vector of sums, in 32 bits.
INLINE __m256i unweave(__m256i both, int row) {
  return _mm256_srai_epi32(row % 2 == 0 ? _mm256_slli_epi32(both, 16) : both, 16);
}

// One of Shares equal parts of a block. What must come from memory is asked for a line at a time, since a
// burst would stall the core.
template <int Shares, class Block>
INLINE void prefetch_share(const Block* block, int share) {
  constexpr int share_bytes = sizeof(Block) / Shares;
  avx2::prefetch<share_bytes>(reinterpret_cast<const Byte*>(block) + share * share_bytes);
}

}  // namespace quantised::aggregated
