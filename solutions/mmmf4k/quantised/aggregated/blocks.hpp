// The square blocks that aggregation works on, and how they are packed from the planes.
#pragma once

#include "mmmf4k/quantised/strassen.hpp"

namespace knob {
constexpr int pair_block = 32;  // side of a block; larger ones form fewer sums and need more corrections
static_assert(pair_block == 32 || pair_block == 64, "a block is one or two strips of 32 columns");
}  // namespace knob

namespace quantised::aggregated {

using Sum = std::uint16_t;

constexpr int block_side = knob::pair_block;
constexpr int block_vectors = block_side * block_side / vector_bytes;  // of an operand
constexpr int row_vectors = block_side / vector_bytes;                 // in a row of a left operand
constexpr int steps = block_side / terms_per_step;
constexpr int sum_lanes = vector_bytes / sizeof(Sum);
constexpr int strip_columns = 2 * sum_lanes, strips = block_side / strip_columns;
constexpr int step_vectors = strip_columns * terms_per_step / vector_bytes;
constexpr int strip_vectors = steps * step_vectors;

// Unsigned bytes, row-major.
struct alignas(line_bytes) Left {
  static constexpr bool is_signed = false;
  __m256i vectors[block_vectors];
};

// Signed bytes: strip after strip, and in each strip step after step.
//
// The multiplier sees a step of the left operand in every 32-bit lane, so its even 16-bit lanes take terms 0
// and 1, and its odd ones terms 2 and 3. Sixteen columns c0 to c15, in the order of a product's lanes, are
// therefore two vectors. The first has each column in its own lane, and the second has the column's other
// two terms one lane up:
//
//     lane        0     1     2     3     4     5     6     7      (lanes 8 to 15 are alike)
//     terms      0,1   2,3   0,1   2,3   0,1   2,3   0,1   2,3
//     straight    c0    c1    c2    c3    c4    c5    c6    c7
//     rotated     c7    c0    c1    c2    c3    c4    c5    c6
//
// One rotation and one addition then finish a vector of sums, where vphaddw takes two shuffles.
struct alignas(line_bytes) Right {
  static constexpr bool is_signed = true;
  __m256i vectors[block_vectors];
};

INLINE __m256i join(__m256i straight, __m256i rotated) {
  return _mm256_add_epi16(straight, _mm256_alignr_epi8(rotated, rotated, sizeof(Sum)));
}

// Packs the block at `corner` of a plane of A, and adds `bias` to make it unsigned.
template <int PlaneSide>
void pack(const Byte* corner, int bias, Left& block) {
  const __m256i biases = _mm256_set1_epi8(bias);
#pragma GCC unroll 8
  for (int row = 0; row < block_side; ++row) {
    for (int v = 0; v < row_vectors; ++v) {
      const __m256i bytes = load(corner + row * PlaneSide + v * vector_bytes);
      block.vectors[row * row_vectors + v] = _mm256_add_epi8(bytes, biases);
    }
  }
}

// One step of sixteen columns, from a plane of B to its straight and its rotated vector.
INLINE void pack_step(const Byte* from, __m256i* to) {
  constexpr int odd_lanes = 0b10101010;
  const auto first = __m256(load(from)), second = __m256(load(from + vector_bytes));

  // The columns that belong in even lanes, those that belong in odd ones, and the latter one place up.
  const auto even = __m256i(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)));
  const auto odd = __m256i(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)));
  const __m256i raised = _mm256_shuffle_epi32(odd, _MM_SHUFFLE(2, 1, 0, 3));
  to[0] = _mm256_blend_epi16(even, odd, odd_lanes);
  to[1] = _mm256_blend_epi16(raised, even, odd_lanes);
}

// Packs the block at `corner` of a plane of B.
template <int PlaneSide>
void pack(const Byte* corner, Right& block) {
  __m256i* to = block.vectors;
  for (int strip = 0; strip < strips; ++strip) {
    for (int step = 0; step < steps; ++step, to += step_vectors) {
      const Byte* from = corner + (step * PlaneSide + strip * strip_columns) * terms_per_step;
      pack_step(from, to);
      pack_step(from + sum_lanes * terms_per_step, to + 2);
    }
  }
}

}  // namespace quantised::aggregated
