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
constexpr int tile_rows = 4;  // of eight columns each
constexpr int tile_lag = 3;   // terms between starting one and accumulating it
}  // namespace knob
static_assert(knob::tile_rows == 2 || knob::tile_rows == 4,
              "a tile must divide a leaf, and fit the registers");
static_assert(knob::tile_lag >= 1, "a term is multiplied first");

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

INLINE Words splat_pair(const Residue* from) {
  std::int64_t both;
  std::memcpy(&both, from, sizeof both);
  return Words(_mm256_set1_epi64x(both));
}

// A tile gains its rows of a times eight columns of b. A *term* is an addition, a shuffle and a
// multiplication, and an accumulation. Each of the three works on a different term, so that it finds its
// operands ready.
INLINE void add_terms(Sums* tile, const Residue* a, const Residue* b) {
  constexpr int tile_sums = 2 * knob::tile_rows, terms = tile_sums * leaf_side / 2;
  constexpr int multiply_lag = 1, accumulate_lag = knob::tile_lag;
  Words columns[2], pair, factors[terms];
  Sums products[terms];
  _Pragma("GCC unroll 256") for (int term = 0; term < terms + accumulate_lag; ++term) {
    if (term < terms) {
      const int k = term / tile_sums * 2, row = term % tile_sums / 2, parity = term % 2;
      if (row == 0) columns[parity] = in_order(load(b + (k + parity) * leaf_side));
      if (parity == 0) pair = in_order(splat_pair(a + row * leaf_side + k));
      factors[term] = in_order(pair + columns[parity]);
    }
    if (const int done = term - multiply_lag; done >= 0 && done < terms)
      products[done] = in_order(pair_products(operand(factors[done])));
    if (const int done = term - accumulate_lag; done >= 0)
      tile[done % tile_sums] = in_order(tile[done % tile_sums] + products[done]);
  }
}

// c = a·b / 2^32, or with `Add` c plus that, in [0, 2p) and with swapped lanes.
template <bool Add>
__attribute__((noinline)) void multiply_leaf(const Residue* a, const Residue* b, Residue* c) {
  Corrections corrections;
  find_corrections(a, b, corrections);
  for (int row = 0; row < leaf_side; row += knob::tile_rows) {
#pragma GCC unroll 1
    for (int v = 0; v < row_vectors; ++v) {
      const Residue *rows = a + row * leaf_side, *columns = b + 8 * v;
      asm("" : "+r"(rows), "+r"(columns));  // or the compiler keeps an address for every load
      Sums tile[2 * knob::tile_rows];       // each row's even columns, and then its odd ones
      UNROLLED for (int r = 0; r < knob::tile_rows; ++r) {
        tile[2 * r] = corrections.of_columns[v].even + corrections.of_row[row + r];
        tile[2 * r + 1] = corrections.of_columns[v].odd + corrections.of_row[row + r];
      }
      add_terms(tile, rows, columns);
      UNROLLED for (int r = 0; r < knob::tile_rows; ++r) {
        Residue* to = c + (row + r) * leaf_side + 8 * v;
        const Words sum = lift<2 * p>(reduce_any({tile[2 * r], tile[2 * r + 1]}));
        store(to, Add ? lower<2 * p>(sum + load(to)) : sum);
      }
    }
  }
}

}  // namespace modular
