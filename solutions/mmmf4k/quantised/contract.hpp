// The last pass: reads the 49 plane products once, and writes C.
//
// C is 4 × 4 blocks, each as large as a plane. One row of every product gives that row of every block, by
// undoing the inner level of Strassen and then the outer one:
//
//     [outer rule][inner rule]  ->  [outer rule][inner quadrant]  ->  [inner quadrant][outer quadrant]
#pragma once

#include "mmmf4k/quantised/audit.hpp"
#include "mmmf4k/quantised/strassen.hpp"

namespace quantised {

template <int N, class Planes>
class Contraction {
 public:
  // Lists the rows that fail the audit in `failed`, and returns their number.
  static int run(float* c, const Margins<N>& margins, int* failed) {
    int count = 0;
    for (int row = 0; row < side; ++row) {
      alignas(64) Sum outer_products[rule_count][4][pitch];  // by outer rule, then by inner quadrant
      for (int outer = 0; outer < rule_count; ++outer) {
        // After the last rule comes the first rule's next row.
        const int next_plane = rule_count * (outer + 1) % plane_count;
        const int next_row = row + outer / (rule_count - 1);
        const Sum* next = product(next_plane) + next_row * Planes::product_pitch;
        const long plane_stride = product(1) - product(0);
        combine(product(rule_count * outer) + row * Planes::product_pitch, plane_stride, next,
                outer_products[outer]);
      }

      // The four blocks of a column are written together, so that their weights and offsets stay in L1.
      Words checksums[4] = {};  // by row of blocks
      for (int inner_column = 0; inner_column < 2; ++inner_column) {
        alignas(64) Sum blocks[2][4][pitch];  // by inner row, then by outer quadrant
        for (int inner_row = 0; inner_row < 2; ++inner_row) {
          constexpr int rule_stride = 4 * pitch;
          combine(outer_products[0][2 * inner_row + inner_column], rule_stride, nullptr, blocks[inner_row]);
        }

        for (int outer_column = 0; outer_column < 2; ++outer_column) {
          const int first_column = (2 * outer_column + inner_column) * side;
          for (int block = 0; block < 4; ++block) {
            const int outer_row = block / 2, inner_row = block % 2;
            checksums[block] += write(blocks[inner_row][2 * outer_row + outer_column], c, block * side + row,
                                      first_column, margins);
          }
        }
      }

      for (int block = 0; block < 4; ++block) {
        const int i = block * side + row;
        if (knob::audit && sum_of_lanes(checksums[block]) != margins.checksums[i]) failed[count++] = i;
      }
    }
    _mm_sfence();
    return count;
  }

 private:
  using Sum = typename Planes::Sum;
  using Vector = typename Ring<Sum>::Vector;
  static constexpr auto product = Planes::product;
  static constexpr int side = N / 4, lanes = vector_bytes / sizeof(Sum);
  static constexpr int pitch = side + 2 * lanes;  // a line of padding spreads rows over the cache's sets

  // One row of four quadrants from that of seven products, which lie `stride` apart. So do those at `next`,
  // which it prefetches.
  static INLINE void combine(const Sum* products, long stride, const Sum* next, Sum (&quadrants)[4][pitch]) {
    for (int line = 0; line < side; line += 2 * lanes) {
      UNROLLED for (int rule = 0; rule < rule_count; ++rule) {
        if (next) avx2::prefetch<line_bytes>(next + rule * stride + line);
      }
      combine_vector(products, stride, line, quadrants);
      combine_vector(products, stride, line + lanes, quadrants);
    }
  }

  static INLINE void combine_vector(const Sum* products, long stride, int j, Sum (&quadrants)[4][pitch]) {
    Vector sums[4] = {};
    UNROLLED for (int rule = 0; rule < rule_count; ++rule) {
      const Pair to = rules[rule].c;
      const auto term = Vector(load(products + rule * stride + j));
      sums[to.first] += term;
      if (to.sign > 0) sums[to.second] += term;
      if (to.sign < 0) sums[to.second] -= term;
    }
    UNROLLED for (int q = 0; q < 4; ++q) store(quadrants[q] + j, __m256i(sums[q]));
  }

  // The first or second half of sixteen columns, in 32 bits. Unpacking undoes the order that vphaddw left.
  static INLINE __m256i widen(const Sum* sums, int half) {
    if constexpr (sizeof(Sum) == 4) return load(sums + 8 * half);
    const __m256i x = load(sums);
    return _mm256_srai_epi32(half == 0 ? _mm256_unpacklo_epi16(x, x) : _mm256_unpackhi_epi16(x, x), 16);
  }

  // Writes one block's part of row i, and returns its part of the row's checksum.
  static INLINE Words write(const Sum* sums, float* c, int i, int first_column, const Margins<N>& margins) {
    Words checksum = {};
    const float row_offset = margins.row_offsets[i];
    for (int group = 0; group < side; group += 16) {
      UNROLLED for (int half = 0; half < 2; ++half) {
        const int j = first_column + group + 8 * half;
        const __m256i sum = widen(sums + group, half);
        weigh(checksum, sum, margins.weights + j);
        stream(c + i * N + j, __m256i(dequantise(sum, row_offset, margins.column_offsets + j)));
      }
    }
    return checksum;
  }
};

}  // namespace quantised
