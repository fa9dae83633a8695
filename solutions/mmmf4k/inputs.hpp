// The judge's input, "uniform", and those that break a rounded product's assumptions.
#pragma once

#include <algorithm>
#include <cmath>
#include <pond/driver.hpp>
#include <string_view>

inline float shaped(std::string_view data, float uniform) {
  if (data == "positive") return std::abs(uniform);
  if (data == "signs") return std::copysign(1.0f, uniform);
  if (data == "wide") return 3 * uniform;
  if (data == "constant") return 0.3f;
  if (data == "boundaries") return std::round(16 * uniform) / 16;  // halfway between two of 32 levels
  return uniform;
}

inline void make_inputs(std::string_view data, long n, float* a, float* b, pond::Random& random) {
  for (float* matrix : {a, b})
    std::generate_n(matrix, n * n, [&] { return shaped(data, random.uniform(-1, 1)); });
  float* row = a + n / 3 * n;
  if (data == "outlier") row[n / 2] = 40;
  if (data == "infinite") row[n / 2] = INFINITY;
  if (data == "loud_row") std::transform(row, row + n, row, [](float x) { return shaped("signs", x); });

  // A column of B that repeats a row of A makes one entry n / 3, which is past 16 bits once rounded.
  for (long i = 0; i < n; ++i) {
    if (data == "transposed" || (data == "overflow" && i % (n / 3) == 7))
      for (long k = 0; k < n; ++k) b[k * n + i] = a[i * n + k];
  }
}
