// C = A·B in float or double for any n, blocked as in Goto and van de Geijn's method: a panel of B stays in
// L1, a block of A in L2, and a tile of 6 rows by 2 vectors of C in registers.
#pragma once

#include "common/avx2.hpp"

namespace knob {
constexpr int fma_depth_bytes = 1024;    // length of a packed row of A; a panel of B is 64 bytes a term
constexpr int fma_block_rows = 96;       // rows of A in L2
constexpr int fma_block_columns = 2048;  // columns of B packed at a time
constexpr int fma_unroll = 8;            // terms per loop pass
}  // namespace knob
static_assert(knob::fma_block_rows > 0 && knob::fma_block_rows % 6 == 0, "a block is whole tiles");
static_assert(knob::fma_block_columns > 0 && knob::fma_block_columns % 16 == 0, "a block is whole tiles");
static_assert(knob::fma_unroll > 0 && knob::fma_depth_bytes > 0 &&
                  knob::fma_depth_bytes % (8 * knob::fma_unroll) == 0,
              "the unrolling must divide the depth");

namespace packed {

INLINE __m256 broadcast(const float* x) { return _mm256_set1_ps(*x); }
INLINE __m256d broadcast(const double* x) { return _mm256_set1_pd(*x); }
INLINE void store(float* to, __m256 v) { _mm256_storeu_ps(to, v); }
INLINE void store(double* to, __m256d v) { _mm256_storeu_pd(to, v); }
INLINE __m256 fma(__m256 a, __m256 b, __m256 c) { return _mm256_fmadd_ps(a, b, c); }
INLINE __m256d fma(__m256d a, __m256d b, __m256d c) { return _mm256_fmadd_pd(a, b, c); }

template <class T>
class Product {
 public:
  // Row-major n × n matrices of any alignment. Overwrites c.
  static void multiply(int n, const T* a, const T* b, T* c) {
    const std::ptrdiff_t pitch = n;
    for (int j = 0; j < n; j += knob::fma_block_columns) {
      const int width = std::min(knob::fma_block_columns, n - j);
      for (int k = 0; k < n; k += depth) {
        const int terms = std::min(depth, n - k);
        pack_b(b + k * pitch + j, pitch, terms, width);
        for (int i = 0; i < n; i += knob::fma_block_rows) {
          const int height = std::min(knob::fma_block_rows, n - i);
          pack_a(a + i * pitch + k, pitch, height, terms);
          multiply_block(c + i * pitch + j, pitch, height, width, terms, k > 0);
        }
      }
    }
  }

 private:
  using Vector = decltype(broadcast(static_cast<T*>(nullptr)));
  static constexpr int lanes = 32 / sizeof(T), rows = 6, columns = 2 * lanes;
  static constexpr int depth = knob::fma_depth_bytes / sizeof(T);
  // One line of padding spreads the rows of A, and the panels of B, over the cache's sets.
  static constexpr int a_pitch = depth + columns, panel_size = (depth + 1) * columns;

  alignas(64) static inline T block_a[knob::fma_block_rows * a_pitch];
  alignas(64) static inline T block_b[knob::fma_block_columns / columns * panel_size];

  // Terms are padded with zeros to whole loop passes. Rows and columns past the edge keep stale values,
  // which reach only the part of a tile that is thrown away.
  static int padded(int terms) {
    return (terms + knob::fma_unroll - 1) / knob::fma_unroll * knob::fma_unroll;
  }

  static void pack_a(const T* a, std::ptrdiff_t pitch, int height, int terms) {
    for (int i = 0; i < height; ++i) {
      T* row = block_a + i * a_pitch;
      if (i + 2 < height) avx2::prefetch<knob::fma_depth_bytes>(a + (i + 2) * pitch);
      std::memcpy(row, a + i * pitch, terms * sizeof(T));
      std::fill(row + terms, row + padded(terms), T{});
    }
  }

  static void pack_b(const T* b, std::ptrdiff_t pitch, int terms, int width) {
    for (int k = 0; k < padded(terms); ++k) {
      for (int j = 0; j < width; j += columns) {
        T* to = block_b + j / columns * panel_size + k * columns;
        if (k >= terms)
          std::fill_n(to, columns, T{});
        else if (j + columns <= width)
          std::memcpy(to, b + k * pitch + j, columns * sizeof(T));
        else
          std::copy_n(b + k * pitch + j, width - j, to);
      }
    }
  }

  static void multiply_block(T* c, std::ptrdiff_t pitch, int height, int width, int terms, bool add) {
    constexpr int tiles = knob::fma_block_rows / rows, share = (depth + tiles - 1) / tiles * columns;
    for (int j = 0; j < width; j += columns) {
      const T* panel = block_b + j / columns * panel_size;
      const T* next_panel = j + columns < width ? panel + panel_size : block_b;
      for (int i = 0; i < height; i += rows) {
        const T* a = block_a + i * a_pitch;
        const T* ahead = next_panel + i / rows * share;
        T* to = c + i * pitch + j;
        if (i + rows <= height && j + columns <= width) {
          multiply_tile(a, panel, ahead, terms, to, pitch, add);
          continue;
        }
        T edge[rows][columns];
        multiply_tile(a, panel, ahead, terms, edge[0], columns, false);
        for (int r = 0; r < std::min(rows, height - i); ++r) {
          for (int s = 0; s < std::min(columns, width - j); ++s) {
            to[r * pitch + s] = edge[r][s] + (add ? to[r * pitch + s] : 0);
          }
        }
      }
    }
  }

  // Meanwhile fetches this tile's share of the next panel, starting at `ahead`, a little in every pass.
  __attribute__((noinline)) static void multiply_tile(const T* a, const T* b, const T* ahead, int terms, T* c,
                                                      std::ptrdiff_t pitch, bool add) {
    constexpr int ahead_step =
        (knob::fma_unroll * columns * rows + knob::fma_block_rows - 1) / knob::fma_block_rows;
    Vector sum[rows][2] = {};
    UNROLLED for (int r = 0; r < rows; ++r) avx2::prefetch<1>(c + r * pitch);
    for (const T* end = a + terms; a < end; ahead += ahead_step) {
      avx2::prefetch<1>(ahead);
      UNROLLED for (int k = 0; k < knob::fma_unroll; ++k, ++a, b += columns) {
        const auto left = Vector(avx2::load(b)), right = Vector(avx2::load(b + lanes));
        UNROLLED for (int r = 0; r < rows; ++r) {
          const auto factor = broadcast(a + r * a_pitch);
          sum[r][0] = fma(factor, left, sum[r][0]);
          sum[r][1] = fma(factor, right, sum[r][1]);
        }
      }
    }
    UNROLLED for (int r = 0; r < rows; ++r) {
      UNROLLED for (int v = 0; v < 2; ++v) {
        T* to = c + r * pitch + v * lanes;
        store(to, add ? Vector(avx2::load_unaligned(to)) + sum[r][v] : sum[r][v]);
      }
    }
  }
};

template <class T>
void multiply(int n, const T* a, const T* b, T* c) {
  Product<T>::multiply(n, a, b, c);
}

}  // namespace packed
