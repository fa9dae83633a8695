// Four ways from the taps of eight points to a vector of results for each channel.
#pragma once

#include "taps.hpp"

// Pixel (row, column) is at data + origin + row · pitch + column · c.
struct Image {
  const float* data;
  long size;
  int origin, pitch, c;
  long right, down;  // from a point's first pixel to its others

  Image(const Sampling& s, const float* data, long size, int origin, int pitch)
      : data(data),
        size(size),
        origin(origin),
        pitch(pitch),
        c(s.c),
        right(s.w > 1 ? c : 0),
        down(s.h > 1 ? pitch : 0) {}

  INLINE Ints offsets(const Taps& taps) const { return origin + taps.y.first * pitch + taps.x.first * c; }

  // Whether neighbouring points read rows that are far apart.
  static INLINE bool scatters(const Taps& taps) {
    const Ints row = taps.y.first;
    return std::abs(row[1] - row[0]) + std::abs(row[3] - row[2]) > 16;
  }

  INLINE void prefetch(const Taps& taps) const {
    Ints at = offsets(taps);
    asm("" : "+m"(at));  // a load takes no shuffle port
    UNROLLED for (int p = 0; p < 8; ++p) avx2::prefetch<1>(data + at[p]),
        avx2::prefetch<1>(data + down + at[p]);
  }
};

constexpr int batch = 16;  // channels at a time: a cache line of each pixel

INLINE __m256 blend(const AxisTaps& taps, __m256 first, __m256 second) {
  return taps.weights[0] * first + taps.weights[1] * second;
}

// Reads nothing but the four values of each point.
INLINE __m256 gather_channel(const Image& image, const Taps& taps, Ints offsets, int channel) {
  const auto at = [&](long step) {
    return _mm256_i32gather_ps(image.data + channel + step, __m256i(offsets), 4);
  };
  return blend(taps.y, blend(taps.x, at(0), at(image.right)),
               blend(taps.x, at(image.down), at(image.down + image.right)));
}

// With one channel, a point reads just two floats of each row: a wider load would often wait for a second
// line.
INLINE __m256 sample_pairs(const Image& image, const Taps& taps, const int* offsets) {
  const auto along = [&](const float* row) {
    const auto pair = [&](int p) {
      double both;
      std::memcpy(&both, row + offsets[p], sizeof both);
      return __m256(_mm256_set1_pd(both));
    };
    const auto pairs = [&](int p) {
      return _mm256_blend_ps(_mm256_blend_ps(pair(p), pair(p + 1), 0x0C),
                             _mm256_blend_ps(pair(p + 4), pair(p + 5), 0xC0), 0xF0);
    };
    const __m256 even = pairs(0), odd = pairs(2);
    return blend(taps.x, _mm256_shuffle_ps(even, odd, 0x88), _mm256_shuffle_ps(even, odd, 0xDD));
  };
  return blend(taps.y, along(image.data), along(image.data + image.down));
}

// With two to four channels, two adjacent pixels are a run of up to eight floats. The two rows are blended
// four floats at a time, for point p in the low half of a vector and point p + 4 in the high half.
template <int Channels, class Put>
INLINE void sample_runs(const Image& image, const Taps& taps, const int* offsets, Put put) {
  constexpr int parts = (Channels + 1) / 2;
  const float *upper = image.data, *lower = upper + image.down;
  __m256i run[4 * parts];
  UNROLLED for (int p = 0; p < 4; ++p) {
    const __m256i lane = _mm256_set1_epi32(p);
    const AxisTaps rows{
        {}, {_mm256_permutevar_ps(taps.y.weights[0], lane), _mm256_permutevar_ps(taps.y.weights[1], lane)}};
    const long low = offsets[p], high = offsets[p + 4];
    UNROLLED for (int k = 0; k < 4 * parts; k += 4) run[k + p] =
        __m256i(blend(rows, avx2::load_halves(upper + low + k, upper + high + k),
                      avx2::load_halves(lower + low + k, lower + high + k)));
  }
  UNROLLED for (int k = 0; k < 4 * parts; k += 4) avx2::transpose_halves<4>(run + k);
  UNROLLED for (int k = 0; k < Channels; ++k)
      put(k, blend(taps.x, __m256(run[k]), __m256(run[Channels + k])));
}

// A whole batch from `channel` on, with vectors along the channels. `ahead` are the offsets of later points.
template <class Put>
INLINE void sample_batch(const Image& image, const Taps& taps, const int* offsets, const int* ahead,
                         int channel, Put put) {
  alignas(64) float weights[4][8], points[8][batch];
  UNROLLED for (int t = 0; t < 4; ++t)
      _mm256_store_ps(weights[t], taps.y.weights[t / 2] * taps.x.weights[t % 2]);
  asm("" : "+m"(weights));  // a broadcast from memory takes no shuffle port
  const long steps[] = {0, image.right, image.down, image.down + image.right};
  const float* const data = image.data + channel;
  UNROLLED for (int p = 0; p < 8; ++p) {
    if (ahead) UNROLLED for (int t = 2; t < 4; ++t) __builtin_prefetch(data + steps[t] + ahead[p]);
    __m256 sums[batch / 8] = {};
    UNROLLED for (int t = 0; t < 4; ++t) {
      UNROLLED for (int v = 0; v < batch / 8; ++v) sums[v] +=
          weights[t][p] * avx2::load_floats(data + steps[t] + offsets[p] + 8 * v);
    }
    UNROLLED for (int v = 0; v < batch / 8; ++v) _mm256_store_ps(points[p] + 8 * v, sums[v]);
  }
  asm("" : "+m"(points));  // nor does taking a half
  UNROLLED for (int k = 0; k < batch; k += 4) {
    __m256i rows[4];
    UNROLLED for (int p = 0; p < 4; ++p) rows[p] =
        __m256i(avx2::load_halves(points[p] + k, points[p + 4] + k));
    avx2::transpose_halves<4>(rows);
    UNROLLED for (int i = 0; i < 4; ++i) put(k + i, __m256(rows[i]));
  }
}
