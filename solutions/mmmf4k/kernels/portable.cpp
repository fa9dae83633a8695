// The product in standard C++, for any processor.
#include <algorithm>
#include <cstddef>

// Before version 12, gcc does not vectorise at -O2.
#pragma GCC optimize("tree-vectorize")

namespace knob {
constexpr int depth = 128;  // rows of B copied at a time
constexpr int width = 256;  // columns of B copied at a time
}  // namespace knob
static_assert(knob::depth > 0 && knob::depth % 4 == 0, "terms are added four at a time");
static_assert(knob::width > 0, "a block has columns");

namespace {

// Padded with zeros, so that the inner loop has a fixed length and the compiler can vectorise it.
float block[knob::depth][knob::width];

// c[0..width) += a[0..terms) · block
void add_row(const float* a, int terms, float* c, int width) {
  float factor[knob::depth] = {}, sum[knob::width] = {};
  std::copy_n(a, terms, factor);
  for (int k = 0; k < terms; k += 4) {
    for (int j = 0; j < knob::width; ++j) {
      sum[j] += (factor[k] * block[k][j] + factor[k + 1] * block[k + 1][j]) +
                (factor[k + 2] * block[k + 2][j] + factor[k + 3] * block[k + 3][j]);
    }
  }
  for (int j = 0; j < width; ++j) c[j] += sum[j];
}

}  // namespace

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  const std::ptrdiff_t pitch = n;
  std::fill_n(c, n * pitch, 0.0f);
  for (int j = 0; j < n; j += knob::width) {
    for (int k = 0; k < n; k += knob::depth) {
      const int width = std::min(knob::width, n - j), terms = std::min(knob::depth, n - k);
      for (auto& row : block) std::fill_n(row, knob::width, 0.0f);
      for (int t = 0; t < terms; ++t) std::copy_n(b + (k + t) * pitch + j, width, block[t]);
      for (int i = 0; i < n; ++i) add_row(a + i * pitch + k, terms, c + i * pitch + j, width);
    }
  }
}
