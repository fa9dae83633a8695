// The last pass: reads the 49 plane products once, and writes C.
#pragma once

#include "common/quantised/audit.hpp"
#include "common/quantised/strassen.hpp"

namespace quantised {

template <int N, class Sum>
class Contraction {
 public:
  // Lists the rows that fail the audit in `failed`, and returns their number.
  static int run(float* c, const Margins<N>& margins, int* failed) {
    int count = 0;
    for (int row = 0; row < side; ++row) {
      alignas(64) Sum halves[7][4][pitch];  // by outer product, then by its quadrant
      for (int outer = 0; outer < 7; ++outer) {
        const Sum* next = product(7 * (outer + 1) % 49) + (row + outer / 6) * side;
        gather(product(7 * outer) + row * side, product(1) - product(0), next, halves[outer]);
      }
      for (int half = 0; half < 2; ++half) {
        alignas(64) Sum blocks[2][4][pitch];  // by inner column, then by outer quadrant
        for (int q = 0; q < 2; ++q) gather(halves[0][2 * half + q], 4 * pitch, nullptr, blocks[q]);
        for (int top = 0; top < 2; ++top) {
          const int i = (2 * top + half) * side + row;
          Words checksum = {};
          for (int block = 0; block < 4; ++block) {
            write(blocks[block % 2][2 * top + block / 2], c, i, block * side, margins, checksum);
          }
          if (knob::audit && sum_of_lanes(checksum) != margins.checksums[i]) failed[count++] = i;
        }
      }
    }
    _mm_sfence();
    return count;
  }

 private:
  using Vector = typename Ring<Sum>::Vector;
  static constexpr auto product = Planes<Sum>::product;
  static constexpr int side = N / 4, lanes = 32 / sizeof(Sum), pitch = side + 2 * lanes;

  // One row of four quadrants from that of seven products, which lie `stride` apart. So do those at `next`.
  static INLINE void gather(const Sum* products, long stride, const Sum* next, Sum (&quadrants)[4][pitch]) {
    for (int j = 0; j < side; j += lanes) {
      Vector sums[4] = {};
      UNROLLED for (int p = 0; p < 7; ++p) {
        if (next) avx2::prefetch<1>(next + p * stride + j);
        const Pair to = rules[p].c;
        const auto term = Vector(load(products + p * stride + j));
        sums[to.first] += term;
        if (to.sign > 0) sums[to.second] += term;
        if (to.sign < 0) sums[to.second] -= term;
      }
      UNROLLED for (int q = 0; q < 4; ++q) store(quadrants[q] + j, __m256i(sums[q]));
    }
  }

  // Columns 8v to 8v + 7 of sixteen, in 32 bits. Unpacking undoes the order that vphaddw left.
  static INLINE __m256i widen(const Sum* sums, int v) {
    if constexpr (sizeof(Sum) == 4) return load(sums + 8 * v);
    const __m256i x = load(sums);
    return _mm256_srai_epi32(v == 0 ? _mm256_unpacklo_epi16(x, x) : _mm256_unpackhi_epi16(x, x), 16);
  }

  static INLINE void write(const Sum* sums, float* c, int i, int first_column, const Margins<N>& margins,
                           Words& checksum) {
    const float row_offset = margins.row_offsets[i];
    for (int s = 0; s < side; s += 16) {
      UNROLLED for (int v = 0; v < 2; ++v) {
        const int j = first_column + s + 8 * v;
        const __m256i sum = widen(sums + s, v);
        weigh(checksum, sum, margins.weights + j);
        stream(c + i * N + j, __m256i(dequantise(sum, row_offset, margins.column_offsets + j)));
      }
    }
  }
};

}  // namespace quantised
