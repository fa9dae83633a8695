// Rounding errors stay within the tolerance only if the inputs look independent and uniform in [-1, 1].
// These checks notice when they do not. They are evidence, not proof.
#pragma once

#include "mmmf4k/quantised/levels.hpp"

namespace knob {
constexpr bool guard = true;  // leave inputs that do not suit rounding to the exact product
}

namespace quantised {

// Whether every byte seen was a level. NaN and infinity become -128, which is not.
class RangeCheck {
 public:
  INLINE void see(__m256i bytes) {
    if constexpr (knob::guard) top_ = _mm256_max_epu8(top_, _mm256_sub_epi8(bytes, _mm256_set1_epi8(lowest)));
  }
  INLINE bool passed() const {
    const __m256i excess = _mm256_subs_epu8(top_, _mm256_set1_epi8(highest - lowest));
    return _mm256_testz_si256(excess, excess);
  }

 private:
  __m256i top_ = {};
};

// Whether a row or column of n values has the mean and the mean square of uniform ones, to eight standard
// deviations. `sum` adds up q, and `squares` adds up x².
inline bool moments_look_uniform(int n, int sum, float squares) {
  const float drift = (sum + centre * n) / scale, excess = squares - n / 3.0f;
  return !knob::guard || (drift * drift <= 64.0f * n / 3 && excess * excess <= 64.0f * n * 4 / 45);
}

INLINE __m256 rounded(__m256 x) { return (_mm256_cvtepi32_ps(quantise(x)) + centre) * (1 / scale); }

// Whether rounding harms 512 entries of the product no more than it should. This catches what moments
// cannot, such as values that all lie on the boundaries between levels.
template <int N>
bool sample_looks_uniform(const float* a, const float* b) {
  if (!knob::guard) return true;
  constexpr int rows = 8, columns = 64, stride = N / rows - 1, column = N / 2 - columns;
  __m256 errors[rows][columns / 8] = {};
  for (int k = 0; k < N; ++k) {
    avx2::prefetch<4 * columns>(b + (k + 8) % N * N + column);
    __m256 y[columns / 8], rounded_y[columns / 8];
    for (int v = 0; v < columns / 8; ++v) {
      y[v] = load_floats(b + k * N + column + 8 * v);
      rounded_y[v] = rounded(y[v]);
    }
    for (int r = 0; r < rows; ++r) {
      const __m256 x = _mm256_set1_ps(a[r * stride * N + k]), rounded_x = rounded(x);
      for (int v = 0; v < columns / 8; ++v) errors[r][v] += x * y[v] - rounded_x * rounded_y[v];
    }
  }
  __m256 squares = {};
  for (const auto& row : errors) {
    for (const __m256 error : row) squares += error * error;
  }
  // A term's variance is 2 · E[x²] · step² / 12. The limit is eight standard deviations above it.
  constexpr float expected = N / (18 * scale * scale);
  return sum_of_lanes(squares) <= 1.5f * expected * rows * columns;
}

}  // namespace quantised
