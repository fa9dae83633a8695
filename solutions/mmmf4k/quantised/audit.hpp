// An exact check of the integer product, after Freivalds: for weights w, row i of (A·B)·w must equal row i of
// A·(B·w) modulo 2^32. There are two sets of weights. Their products ride on the first and the last pass.
#pragma once

#include "mmmf4k/quantised/levels.hpp"

namespace knob {
constexpr bool audit = true;  // find and repair values that wrapped or saturated
}

namespace quantised {

constexpr int checks = 2;

// What the first and the last pass learn about the rows and columns.
template <int N>
struct Margins {
  alignas(32) Word weights[checks][N];     // w
  alignas(32) Word weighted_b[checks][N];  // B·w
  Word excess[checks][N];                  // C·w - A·(B·w): the weighted sum of a row's errors
  float row_offsets[N];
  alignas(32) float column_offsets[N];

  // A column's weights are a number x and its cube, modulo a prime: Berlekamp's negacyclic code. If up to
  // four of ±x add up to zero, and their cubes do too, then they cancel in pairs. Both weights are below half
  // of the prime, so four of them cannot add up to 2^16 either. And x is odd, so the excess tells whether the
  // number of errors is. Hence two different sets of wraps with the same excess have six or more between
  // them. The x are powers of a primitive root, so they are distinct and look random; 4159 of them qualify.
  void choose_weights() {
    constexpr Word prime = 32713, root = 10007;
    static_assert(N <= 4159);
    Word x = 1;
    for (int j = 0; j < N;) {
      x = x * root % prime;
      weights[0][j] = x;
      weights[1][j] = x * x % prime * x % prime;
      const bool small = 2 * std::max(weights[0][j], weights[1][j]) < prime;
      if (small && x % 2 == 1) ++j;
    }
  }
};

// The products of a row with both sets of weights, eight terms at a time.
class Checksums {
 public:
  template <int N>
  INLINE void add(__m256i values, const Word (&weights)[checks][N], int first) {
    if constexpr (!knob::audit) return;
    UNROLLED for (int check = 0; check < checks; ++check) {
      sums_[check] += Words(values) * Words(load(weights[check] + first));
    }
  }

  // The same at half the price, for values that fit 16 bits and weights that fit 15.
  template <int N>
  INLINE void add_shorts(__m256i values, const Word (&weights)[checks][N], int first) {
    if constexpr (!knob::audit) return;
    UNROLLED for (int check = 0; check < checks; ++check) {
      sums_[check] += Words(_mm256_madd_epi16(values, load(weights[check] + first)));
    }
  }

  INLINE Word total(int check) const { return sum_of_lanes(sums_[check]); }

 private:
  Words sums_[checks] = {};
};

}  // namespace quantised
