// The judge's input, "uniform", and those that break a rounded product's assumptions.
#pragma once

#include <algorithm>
#include <cmath>
#include <pond/random.hpp>
#include <string_view>

// `levels` is that of the rounding which the input is aimed at.
inline float shaped(std::string_view data, int levels, float uniform) {
  if (data == "positive") return std::abs(uniform);
  if (data == "signs") return std::copysign(1.0f, uniform);
  if (data == "wide") return 3 * uniform;
  if (data == "constant") return 0.3f;
  const float scale = levels / 2.0f;
  if (data == "boundaries") return std::round(scale * uniform) / scale;  // halfway between two levels
  return uniform;
}

// Rows 1, 2 and 3 of C get that many entries just past 16 bits, of either sign: a column of B repeats the
// row of A until their rounded product is large enough. Its other terms cancel in twos.
inline void plant_wraps(int levels, long n, float* a, float* b) {
  const float target = 38000 / (levels * levels / 4.0f);
  for (long i = 1; i <= 3; ++i) {
    float* row = a + i * n;
    long repeated = 0;
    for (float sum = 0; repeated < n && (sum < target || repeated % 2 == 1); ++repeated)
      sum += row[repeated] * row[repeated];
    for (long k = repeated; k + 1 < n; k += 2) row[k + 1] = -row[k];
    for (long copy = 0; copy < i; ++copy) {
      float* column = b + copy * n / 3 + i;
      for (long k = 0; k < repeated; ++k) column[k * n] = copy % 2 == 0 ? row[k] : -row[k];
      for (long k = repeated; k + 1 < n; k += 2) column[(k + 1) * n] = column[k * n];
    }
  }
}

// The first two terms of the first entry are 1 in all 4 × 4 blocks of A and of B. Strassen's sums add them
// up, and their products then pass 16 bits.
inline void plant_saturations(long n, float* a, float* b) {
  for (long top = 0; top < n; top += n / 4) {
    for (long corner = top * n; corner < (top + 1) * n; corner += n / 4) {
      a[corner] = a[corner + 1] = b[corner] = b[corner + n] = 1;
    }
  }
}

inline void make_inputs(std::string_view data, int levels, long n, float* a, float* b, pond::Random& random) {
  for (float* matrix : {a, b}) {
    std::generate_n(matrix, n * n, [&] { return random.uniform(-1, 1); });
    if (data != "uniform")
      std::transform(matrix, matrix + n * n, matrix, [&](float x) { return shaped(data, levels, x); });
  }
  if (data == "wraps") plant_wraps(levels, n, a, b);
  if (data == "saturations") plant_saturations(n, a, b);
  float* row = a + n / 3 * n;
  if (data == "outlier") row[n / 2] = 40;
  if (data == "infinite") row[n / 2] = INFINITY;
  if (data == "loud_row") std::transform(row, row + n, row, [](float x) { return std::copysign(1.0f, x); });

  // A column of B that repeats a row of A makes one entry n / 3, which is past 16 bits once rounded.
  for (long i = 0; i < n; ++i) {
    if (data == "transposed" || (data == "overflow" && i % (n / 3) == 7))
      for (long k = 0; k < n; ++k) b[k * n + i] = a[i * n + k];
  }
}
