// An exact check of the integer product, after Freivalds: for weights w, row i of (A·B)·w must equal row i of
// A·(B·w) modulo 2^32. All three products with a vector ride on passes that wait for memory anyway.
#pragma once

#include "mmmf4k/quantised/levels.hpp"

namespace knob {
constexpr bool audit = true;  // find and repair rows in which a value wrapped or saturated
}

namespace quantised {

// What the first pass learns about the quantised inputs, for the last pass.
template <int N>
struct Margins {
  alignas(32) Word weights[N];     // w
  alignas(32) Word weighted_b[N];  // B·w
  Word checksums[N];               // A·(B·w)
  float row_offsets[N];
  alignas(32) float column_offsets[N];

  // Powers of a primitive root of a prime below 2^15. They are distinct and no two add up to 2^16, so one
  // or two wraps in a row cannot hide. Nor can a leaf's error, which Strassen's sums copy to several
  // columns with opposite signs: its weight is a product of factors 1 - root^d, and none is zero.
  void choose_weights() {
    constexpr Word prime = 32749, root = 10007;
    Word power = 1;
    for (auto& weight : weights) weight = power = power * root % prime;
  }
};

// Adds eight terms to a product with a vector.
INLINE void weigh(Words& sum, __m256i values, const Word* weights) {
  if constexpr (knob::audit) sum += Words(values) * Words(load(weights));
}

// Recomputes rows of C in 32 bits, where nothing overflows. They share one pass over B.
template <int N>
void repair(const int* rows, int count, const float* a, const float* b, float* c, const Margins<N>& margins) {
  if (count == 0) return;
  for (int r = 0; r < count; ++r) std::memset(c + rows[r] * N, 0, N * sizeof(float));
  for (int k = 0; k < N; ++k) {
    for (int r = 0; r < count; ++r) {
      const auto factor = Words(quantise(_mm256_set1_ps(a[rows[r] * N + k])));
      float* sums = c + rows[r] * N;
      for (int j = 0; j < N; j += 8) {
        const Words term = factor * Words(quantise(load_floats(b + k * N + j)));
        store(sums + j, __m256i(Words(load(sums + j)) + term));
      }
    }
  }
  for (int r = 0; r < count; ++r) {
    float* row = c + rows[r] * N;
    for (int j = 0; j < N; j += 8) {
      _mm256_store_ps(row + j,
                      dequantise(load(row + j), margins.row_offsets[rows[r]], margins.column_offsets + j));
    }
  }
}

}  // namespace quantised
