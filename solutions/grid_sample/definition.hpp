// Bilinear grid sampling as PyTorch defines it, one element at a time.
#pragma once

#include <algorithm>
#include <cmath>

// x is n × h × w × c, grid is n × ho × wo × 2 (across, then down, from -1 to 1), and y is n × c × ho × wo.
struct Sampling {
  enum Padding { zeros, border, reflection };

  long n, c, h, w, ho, wo;
  int padding;
  bool align_corners;

  // Where a grid value points along a side, in pixels.
  double position(double value, long size) const {
    const double low = align_corners ? 0 : -0.5, span = size - align_corners;
    double at = (value + 1) / 2 * span;
    if (padding == reflection && span > 0) at = std::abs(std::remainder(at, 2 * span));
    return padding == zeros ? at + low : std::clamp(at + low, 0.0, size - 1.0);
  }

  // All channels of one point of one image. y is the first channel's result.
  template <class Result>
  void run_point(const float* image, const float* point, Result* y) const {
    const double across = position(point[0], w), down = position(point[1], h);
    for (long k = 0; k < c; ++k) y[k * ho * wo] = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const double column = std::floor(across) + (corner & 1), row = std::floor(down) + (corner >> 1);
      const bool inside = column >= 0 && column < w && row >= 0 && row < h;
      if (!inside) continue;
      const double weight = (1 - std::abs(across - column)) * (1 - std::abs(down - row));
      const float* from = image + (static_cast<long>(row) * w + static_cast<long>(column)) * c;
      for (long k = 0; k < c; ++k) y[k * ho * wo] += weight * from[k];
    }
  }

  template <class Result>
  void run(const float* x, const float* grid, Result* y) const {
    for (long point = 0; point < n * ho * wo; ++point) {
      const long image = point / (ho * wo);
      run_point(x + image * h * w * c, grid + 2 * point, y + image * c * ho * wo + point % (ho * wo));
    }
  }
};
