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
#include "common/pipeline.hpp"

namespace knob {
// By how many vectors each operation of a product trails its addition.
constexpr int shuffle_lag = 2, multiply_lag = 3, sum_lag = 6;
}  // namespace knob
static_assert(0 <= knob::shuffle_lag && knob::shuffle_lag < knob::multiply_lag &&
                  knob::multiply_lag < knob::sum_lag,
              "the operations must keep their order");

namespace modular {

constexpr int leaf_side = 32, leaf_area = leaf_side * leaf_side, row_vectors = leaf_side / 8;
constexpr int row_sums =
    2 * row_vectors;  // the vectors of 64 bits for a row of C: its even columns, then its odd ones

// From [-2^30, 2^30) to centred. Bits 29 and 30 tell which quarter of that range x is in.
INLINE Words centre(Words x) {
  const Words excess = {0, p, -p, 0, 0, p, -p, 0};
  return x - Words(_mm256_permutevar_ps(__m256(excess), __m256i(x >> 29)));
}

// These three copy between a leaf and rows of residues in [0, p), which lie `stride` apart.

inline void pack_leaf_of_a(const Residue* rows, std::size_t stride, Residue* leaf) {
  for (int row = 0; row < leaf_side; ++row, rows += stride, leaf += leaf_side) {
    UNROLLED for (int i = 0; i < leaf_side; i += 8) store(leaf + i, centre(load_anywhere(rows + i)));
  }
}

inline void pack_leaf_of_b(const Residue* rows, std::size_t stride, Residue* leaf) {
  for (int row = 0; row < leaf_side; row += 2, rows += 2 * stride, leaf += 2 * leaf_side) {
    UNROLLED for (int i = 0; i < leaf_side; i += 8) {
      const Words first = centre(load_anywhere(rows + i)), second = centre(load_anywhere(rows + stride + i));
      store(leaf + i, interleave(second, Words(Sums(first) << 32)));
      store(leaf + leaf_side + i, interleave(operand(second).odd, first));
    }
  }
}

inline void unpack_leaf_of_c(const Residue* leaf, Residue* rows, std::size_t stride) {
  const Words scale = splat(as_factor(word));
  for (int row = 0; row < leaf_side; ++row, rows += stride, leaf += leaf_side) {
    UNROLLED for (int i = 0; i < leaf_side; i += 8)
        store(rows + i, lift<p>(reduce(load_operand(leaf + i) * scale)));
  }
}

// The product of the two halves of each 64-bit lane.
INLINE Sums pair_products(Operand pairs) { return wide_product(pairs.even, pairs.odd); }

INLINE Words splat_pair(const Residue* from) {
  std::int64_t pair;
  std::memcpy(&pair, from, sizeof pair);
  return Words(_mm256_set1_epi64x(pair));
}

// What the inner products have too much, negated.
struct Corrections {
  alignas(32) std::uint64_t of_row[leaf_side];
  Sums of_columns[row_sums];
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

// Of vector v. The load unit and the shuffle unit take turns, since either alone would be the limit.
INLINE Sums own_products(const Residue* rows, int v) {
  return pair_products(v % 2 == 0 ? load_operand(rows + 8 * v) : operand(in_order(load(rows + 8 * v))));
}

INLINE void find_corrections(const Residue* a, const Residue* b, Corrections& corrections) {
  constexpr int lanes = 4;
  for (int row = 0; row < leaf_side; row += lanes) {
    Sums sums[lanes] = {};
    UNROLLED for (int r = 0; r < lanes; ++r, a += leaf_side) {
      UNROLLED for (int v = 0; v < row_vectors; ++v) sums[r] += own_products(a, v);
    }
    avx2::store(corrections.of_row + row, __m256i(-sum_across(sums)));
  }

  // The greatest sum is 2^63, one too many. Starting from -p makes room and changes no residue.
  Sums sums[row_sums];
  UNROLLED for (Sums& sum : sums) sum = Sums{} - p;
  for (int row = 0; row < leaf_side; row += 2, b += 2 * leaf_side) {
    UNROLLED for (int v = 0; v < row_sums; ++v) sums[v] -= own_products(b, v);
  }
  UNROLLED for (int v = 0; v < row_sums; ++v) corrections.of_columns[v] = sums[v];
}

// Adds the inner products of one row of A with all columns of B. Each vector of B is used once, in order.
INLINE void add_row_products(const Residue* row, const Residue* b, Sums* sums) {
  constexpr int count = leaf_area / 8;
  Words pair;
  Operand factors[count];
  Sums products[count];
  avx2::skewed<count>(avx2::stage<knob::sum_lag>([&](int i) INLINED {
                        sums[i % row_sums] = in_order(sums[i % row_sums] + products[i]);
                      }),
                      avx2::stage<knob::multiply_lag>(
                          [&](int i) INLINED { products[i] = in_order(pair_products(factors[i])); }),
                      avx2::stage<knob::shuffle_lag>(
                          [&](int i) INLINED { factors[i].odd = in_order(operand(factors[i].even).odd); }),
                      avx2::stage<0>([&](int i) INLINED {
                        if (i % row_sums == 0) pair = splat_pair(row + 2 * (i / row_sums));
                        factors[i].even = in_order(pair + load(b + 8 * i));
                      }));
}

// c = a·b / 2^32, or with `Add` c plus that, in [0, 2p) and with swapped lanes.
template <bool Add>
__attribute__((noinline)) void multiply_leaf(const Residue* a, const Residue* b, Residue* c) {
  Corrections corrections;
  find_corrections(a, b, corrections);
#pragma GCC unroll 1
  for (int row = 0; row < leaf_side; ++row, a += leaf_side, c += leaf_side) {
    asm("" : "+r"(b));  // or the compiler keeps an address for every load
    Sums sums[row_sums];
    UNROLLED for (int v = 0; v < row_sums; ++v) sums[v] =
        in_order(corrections.of_columns[v] + corrections.of_row[row]);
    add_row_products(a, b, sums);
    UNROLLED for (int v = 0; v < row_vectors; ++v) {
      const Words sum = lift<2 * p>(reduce_any({sums[v], sums[row_vectors + v]}));
      store(c + 8 * v, Add ? lower<2 * p>(sum + load(c + 8 * v)) : sum);
    }
  }
}

}  // namespace modular
