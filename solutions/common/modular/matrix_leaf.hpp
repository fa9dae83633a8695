// The product of two small squares modulo p, with one reduction for each entry.
//
// The factors are *centred*: signed, and in [-2^29, 2^29). A product is then at most 2^58 in size, and 32 of
// them fit a signed 64-bit sum. They are found two at a time, by Winograd's inner products:
//
//     a0·b0 + a1·b1 = (a0 + b1)·(a1 + b0) - a0·a1 - b0·b1
//
// The last two terms are summed once for each row of A and each column of B. What overflows cancels again.
// This takes as many operations as the plain product, but Zen 3 starts them more evenly, as half as many
// need one of its two multipliers.
//
// Leaves are stored by rows, but B's are *paired*. Each square of 2 × 2 is turned, so that a 64-bit lane has
// the (b1, b0) of one column:
//
//     row k       w x  ...        y w  ...    the even columns
//     row k + 1   y z  ...   ->   z x  ...    the odd columns
#pragma once

#include "common/modular/field.hpp"

namespace knob {
constexpr int tile_rows = 4;     // of eight columns each
constexpr int tile_unroll = 16;  // steps of a tile for each pass of its loop
}  // namespace knob
static_assert(32 % knob::tile_rows == 0 && 16 % knob::tile_unroll == 0, "both must divide a leaf");

namespace modular {

constexpr int leaf_side = 32, leaf_area = leaf_side * leaf_side, row_vectors = leaf_side / 8;

// From [-2^30, 2^30) to centred. Bits 29 and 30 tell which quarter of that range x is in.
INLINE Words centre(Words x) {
  const Words excess = {0, p, -p, 0, 0, p, -p, 0};
  return x - Words(_mm256_permutevar_ps(__m256(excess), __m256i(x >> 29)));
}

// Puts eight entries into a paired leaf that started as zeros. `place` is where they would be without
// pairing.
INLINE void store_paired(Residue* place, bool is_odd_row, Words x) {
  Residue *even = is_odd_row ? place - leaf_side : place, *odd = even + leaf_side;
  const int shift = is_odd_row ? 0 : 32;
  store(even, load(even) | Words((Sums(x) & 0xFFFF'FFFF) << shift));
  store(odd, load(odd) | Words(Sums(x) >> 32 << shift));
}

// The product of the two halves of each 64-bit lane.
INLINE Sums pair_products(Operand pairs) { return wide_product(pairs.even, pairs.odd); }

// What the inner products have too much, negated.
struct Corrections {
  alignas(32) std::uint64_t of_row[leaf_side];
  Products of_columns[row_vectors];
};

// In each half: the sum of the two lanes of `first`, and then that of `second`.
INLINE __m256i sum_neighbours(Sums first, Sums second) {
  return _mm256_add_epi64(_mm256_unpacklo_epi64(__m256i(first), __m256i(second)),
                          _mm256_unpackhi_epi64(__m256i(first), __m256i(second)));
}

// Lane i is the sum of all lanes of x[i].
INLINE Sums sum_across(const Sums* x) {
  const __m256i low = sum_neighbours(x[0], x[1]), high = sum_neighbours(x[2], x[3]);
  return Sums(_mm256_blend_epi32(low, high, 0xF0)) + Sums(_mm256_permute2x128_si256(low, high, 0x21));
}

INLINE void find_corrections(const Residue* a, const Residue* b, Corrections& corrections) {
  constexpr int lanes = 4;
  for (int row = 0; row < leaf_side; row += lanes) {
    Sums sums[lanes] = {};
    UNROLLED for (int r = 0; r < lanes; ++r, a += leaf_side) {
      UNROLLED for (int v = 0; v < row_vectors; ++v) sums[r] += pair_products(load_operand(a + 8 * v));
    }
    avx2::store(corrections.of_row + row, __m256i(-sum_across(sums)));
  }

  // The greatest sum is 2^63, one too many. Starting from -p makes room and changes no residue.
  Products sums[row_vectors];
  UNROLLED for (Products& sum : sums) sum = {Sums{} - p, Sums{} - p};
  for (int row = 0; row < leaf_side; row += 2, b += 2 * leaf_side) {
    UNROLLED for (int v = 0; v < row_vectors; ++v) {
      sums[v].even -= pair_products(load_operand(b + 8 * v));
      sums[v].odd -= pair_products(load_operand(b + leaf_side + 8 * v));
    }
  }
  UNROLLED for (int v = 0; v < row_vectors; ++v) corrections.of_columns[v] = {sums[v].even, sums[v].odd};
}

// One step: each row of the tile gains two entries of a times two rows of b.
INLINE void add_step(Products* tile, const Residue* a, const Residue* b) {
  const Words even = load(b), odd = load(b + leaf_side);
  UNROLLED for (int r = 0; r < knob::tile_rows; ++r) {
    std::int64_t entries;
    std::memcpy(&entries, a + r * leaf_side, sizeof entries);
    const auto pair = Words(_mm256_set1_epi64x(entries));
    accumulate(tile[r], {pair_products(operand(pair + even)), pair_products(operand(pair + odd))});
  }
}

// c = a·b / 2^32, or with `Add` c plus that, in [0, 2p) and with swapped lanes.
template <bool Add>
__attribute__((noinline)) void multiply_leaf(const Residue* a, const Residue* b, Residue* c) {
  Corrections corrections;
  find_corrections(a, b, corrections);
  constexpr int pass = 2 * knob::tile_unroll;
  for (int row = 0; row < leaf_side; row += knob::tile_rows) {
#pragma GCC unroll 1
    for (int v = 0; v < row_vectors; ++v) {
      const Residue *rows = a + row * leaf_side, *columns = b + 8 * v;
      asm("" : "+r"(rows), "+r"(columns));  // or the compiler keeps an address for every load
      Products tile[knob::tile_rows];
      UNROLLED for (int r = 0; r < knob::tile_rows; ++r) {
        const Sums of_row = Sums{} + corrections.of_row[row + r];
        tile[r] = corrections.of_columns[v] + Products{of_row, of_row};
      }
#pragma GCC unroll 1
      for (int first = 0; first < leaf_side; first += pass) {
        UNROLLED for (int k = first; k < first + pass; k += 2)
            add_step(tile, rows + k, columns + k * leaf_side);
      }
      UNROLLED for (int r = 0; r < knob::tile_rows; ++r) {
        Residue* to = c + (row + r) * leaf_side + 8 * v;
        const Words sum = lift<2 * p>(reduce_any(tile[r]));
        store(to, Add ? lower<2 * p>(sum + load(to)) : sum);
      }
    }
  }
}

}  // namespace modular
