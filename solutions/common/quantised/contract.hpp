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
        const int p = 7 * outer;
        const Sum* from = Planes<Sum>::product(p) + row * side;
        const Sum* next =
            outer < 6 ? Planes<Sum>::product(p + 7) + row * side : Planes<Sum>::product(0) + (row + 1) * side;
        gather(from, Planes<Sum>::product(1) - Planes<Sum>::product(0), next, halves[outer]);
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
  using R = Ring<Sum>;
  static constexpr int side = N / 4, pitch = side + 2 * R::lanes;

  // One row of four quadrants from that of seven products, which lie `stride` apart. So do those at `next`.
  static INLINE void gather(const Sum* products, std::ptrdiff_t stride, const Sum* next,
                            Sum (&quadrants)[4][pitch]) {
    for (int j = 0; j < side; j += R::lanes) {
      __m256i sums[4] = {};
      UNROLLED for (int p = 0; p < 7; ++p) {
        if (next) avx2::prefetch<1>(next + p * stride + j);
        const Pair to = rules[p].c;
        const __m256i product = load(products + p * stride + j);
        sums[to.first] = R::add(sums[to.first], product);
        if (to.sign > 0) sums[to.second] = R::add(sums[to.second], product);
        if (to.sign < 0) sums[to.second] = R::sub(sums[to.second], product);
      }
      UNROLLED for (int q = 0; q < 4; ++q) store(quadrants[q] + j, sums[q]);
    }
  }

  // Columns 8v to 8v + 7 of sixteen, in 32 bits. Unpacking undoes the order that vphaddw left.
  static INLINE __m256i widen(const Sum* sums, int v) {
    if constexpr (R::wide) return load(sums + 8 * v);
    const __m256i x = load(sums);
    return _mm256_srai_epi32(v == 0 ? _mm256_unpacklo_epi16(x, x) : _mm256_unpackhi_epi16(x, x), 16);
  }

  static INLINE void write(const Sum* sums, float* c, int i, int first_column, const Margins<N>& margins,
                           Words& checksum) {
    const float row_offset = margins.row_offsets[i];
    for (int s = 0; s < side; s += 16) {
      UNROLLED for (int v = 0; v < 2; ++v) {
        const int j = first_column + s + 8 * v;
        const __m256i product = widen(sums + s, v);
        weigh(checksum, product, margins.weights + j);
        stream(c + i * N + j, __m256i(dequantise(product, row_offset, margins.column_offsets + j)));
      }
    }
  }
};

}  // namespace quantised
