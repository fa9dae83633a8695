// From grid values to pixels and weights, eight points at a time.
//
// A point always reads two adjacent pixels inside each side, the nearest two. A pixel's weight is 1 less its
// distance, and at least 0. So padding with zeros needs no mask. A pixel of weight 0 that is not finite makes
// the result NaN, which the caller must notice.
#pragma once

#include "../definition.hpp"
#include "common/shuffles.hpp"

using Ints = int __attribute__((vector_size(32)));

struct AxisTaps {
  Ints first;
  __m256 weights[2];
};

class Axis {
 public:
  Axis(const Sampling& sampling, long size)
      : padding_(sampling.padding),
        span_(size - sampling.align_corners),
        low_(sampling.align_corners ? 0 : -0.5f),
        last_(size - 1) {}

  INLINE AxisTaps taps(__m256 value) const {
    __m256 at = value * (span_ / 2) + last_ / 2;
    if (padding_ == Sampling::reflection && span_ > 0) {
      at -= low_;
      at = magnitude(at - 2 * span_ * _mm256_round_ps(at * (0.5f / span_), _MM_FROUND_NINT)) + low_;
    }
    if (padding_ != Sampling::zeros) at = clamp(at, last_);
    const __m256 first = clamp(_mm256_floor_ps(at), std::max(last_ - 1, 0.0f));
    return {Ints(_mm256_cvtps_epi32(first)),
            {weight(at - first), last_ > 0 ? weight(at - first - 1) : __m256{}}};
  }

 private:
  // These turn NaN into 0, so that no grid leads outside the image.
  static INLINE __m256 clamp(__m256 x, float most) {
    return _mm256_min_ps(_mm256_max_ps(x, __m256{}), _mm256_set1_ps(most));
  }
  static INLINE __m256 weight(__m256 distance) { return _mm256_max_ps(1 - magnitude(distance), __m256{}); }
  static INLINE __m256 magnitude(__m256 x) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), x); }

  int padding_;
  float span_, low_, last_;
};

struct Taps {
  AxisTaps x, y;
};

// Of `count` points, up to eight. The other lanes repeat the last.
INLINE Taps taps_at(const float* grid, long count, const Axis& across, const Axis& down) {
  float padded[16];
  if (count < 8) {
    for (long i = 0; i < 16; ++i) padded[i] = grid[2 * std::min(i / 2, count - 1) + i % 2];
    grid = padded;
  }
  const __m256 even = avx2::load_halves(grid, grid + 8), odd = avx2::load_halves(grid + 4, grid + 12);
  return {across.taps(_mm256_shuffle_ps(even, odd, 0x88)), down.taps(_mm256_shuffle_ps(even, odd, 0xDD))};
}
