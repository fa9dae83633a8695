// The first pass: reads A and B once, and writes the operands of all 49 plane products.
//
// A matrix is 4 × 4 blocks, each as large as a plane. The pass rounds the same row of all sixteen blocks to
// bytes, and forms that row of every plane from them. Blocks are named by their outer and inner quadrant:
//
//     0.0  0.1 | 1.0  1.1
//     0.2  0.3 | 1.2  1.3
//     ---------+---------
//     2.0  2.1 | 3.0  3.1
//     2.2  2.3 | 3.2  3.3
#pragma once

#include "mmmf4k/quantised/audit.hpp"
#include "mmmf4k/quantised/guard.hpp"
#include "mmmf4k/quantised/strassen.hpp"

namespace knob {
constexpr int read_ahead = 2048;  // floats by which prefetching leads the first pass
}

namespace quantised {

template <int N, class Planes>
class Expansion {
 public:
  // False if the guard objects. B goes first, since A's checksums need B·w.
  static bool run(const float* a, const float* b, Margins<N>& margins) {
    const bool suitable = expand_b(b, margins) && expand_a(a, margins);
    _mm_sfence();
    return suitable;
  }

 private:
  static constexpr int blocks = 4;         // along a side of the matrix
  static constexpr int side = N / blocks;  // of a block or a plane
  static constexpr int lanes = 8;          // floats in a vector

  static bool expand_a(const float* a, Margins<N>& margins) {
    alignas(64) Byte bytes[blocks][N];
    for (int row = 0; row < side; ++row) {
      for (int block = 0; block < blocks; ++block) {
        if (!quantise_a_row(a, block * side + row, bytes[block], margins)) return false;
      }
      spread<side>(bytes[0], Planes::a, row, &Rule::a);
    }
    return true;
  }

  // Rounds row i, and notes its offset and its checksum.
  static bool quantise_a_row(const float* a, int i, Byte* to, Margins<N>& margins) {
    RangeCheck range;
    Words sum = {}, checksum = {};
    __m256 squares[4] = {};
    for (int k = 0; k < N; k += 4 * lanes) {
      avx2::prefetch<4 * vector_bytes>(a + i * N + k + knob::read_ahead);
      __m256i q[4];
      UNROLLED for (int v = 0; v < 4; ++v) {
        const __m256 x = load_floats(a + i * N + k + lanes * v);
        q[v] = quantise(x);
        sum += Words(q[v]);
        squares[v] = _mm256_fmadd_ps(x, x, squares[v]);
        weigh(checksum, q[v], margins.weighted_b + k + lanes * v);
      }
      const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
      const __m256i bytes = _mm256_permutevar8x32_epi32(narrow(q), in_order);
      range.see(bytes);
      store(to + k, bytes);
    }
    const int total = sum_of_lanes(sum);
    margins.checksums[i] = sum_of_lanes(checksum);
    margins.row_offsets[i] = offset(N, total);
    return range.passed() &&
           moments_look_uniform(N, total, sum_of_lanes(squares[0] + squares[1] + squares[2] + squares[3]));
  }

  // The sums of q and of x² down each column of B.
  struct Columns {
    Words sums[N / lanes];
    __m256 squares[N / lanes];
  };

  static bool expand_b(const float* b, Margins<N>& margins) {
    alignas(64) Byte bytes[blocks][terms_per_step * N];
    Columns columns = {};
    for (int step = 0; step < side / terms_per_step; ++step) {
      for (int block = 0; block < blocks; ++block) {
        const int first_row = block * side + terms_per_step * step;
        if (!quantise_b_rows(b, first_row, bytes[block], columns, margins)) return false;
      }
      spread<terms_per_step * side>(bytes[0], Planes::b, step, &Rule::b);
    }
    for (int j = 0; j < N; ++j) {
      const int total = columns.sums[j / lanes][j % lanes];
      margins.column_offsets[j] = offset(N, total);
      if (!moments_look_uniform(N, total, columns.squares[j / lanes][j % lanes])) return false;
    }
    return true;
  }

  // Rounds and interleaves the step that starts at row k, and notes its entries of B·w.
  static bool quantise_b_rows(const float* b, int k, Byte* to, Columns& columns, Margins<N>& margins) {
    const __m256i transpose =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    RangeCheck range;
    Words weighted[terms_per_step] = {};
    for (int j = 0; j < N; j += lanes) {
      Words sum = columns.sums[j / lanes];
      __m256 squares = columns.squares[j / lanes];
      __m256i q[4];
      UNROLLED for (int r = 0; r < terms_per_step; ++r) {
        const float* from = b + (k + r) * N + j;
        avx2::prefetch<1>(from + knob::read_ahead / terms_per_step);
        const __m256 x = load_floats(from);
        q[r] = quantise(x);
        sum += Words(q[r]);
        squares = _mm256_fmadd_ps(x, x, squares);
        weigh(weighted[r], q[r], margins.weights + j);
      }
      columns.sums[j / lanes] = sum;
      if constexpr (knob::guard) columns.squares[j / lanes] = squares;
      const __m256i bytes = _mm256_shuffle_epi8(narrow(q), transpose);
      range.see(bytes);
      store(to + terms_per_step * j, bytes);
    }
    UNROLLED for (int r = 0; r < terms_per_step; ++r) margins.weighted_b[k + r] = sum_of_lanes(weighted[r]);
    return range.passed();
  }

  // `rows` holds the same row, Width bytes long, of each block. Forms that row of every plane.
  template <int Width>
  static void spread(const Byte* rows, Byte* (*plane)(int), int row, Pair Rule::* operand) {
    const auto block = [=](int outer, int inner) {
      const int down = 2 * row_of(outer) + row_of(inner), across = 2 * column_of(outer) + column_of(inner);
      return rows + (down * blocks + across) * Width;
    };
    alignas(64) Byte quadrants[4][Width];
    int p = 0;
    for (const Rule& outer_rule : rules) {
      const Pair outer = outer_rule.*operand;
      for (int q = 0; q < 4; ++q) {
        add<Width, store>(quadrants[q], block(outer.first, q), block(outer.second, q), outer.sign);
      }
      for (const Rule& inner_rule : rules) {
        const Pair inner = inner_rule.*operand;
        add<Width, stream>(plane(p++) + row * Width, quadrants[inner.first], quadrants[inner.second],
                           inner.sign);
      }
    }
  }

  // to = first + sign · second
  template <int Width, void (*Store)(void*, __m256i)>
  static INLINE void add(Byte* to, const Byte* first, const Byte* second, int sign) {
    const __m256i signs = _mm256_set1_epi8(sign);
    constexpr int pass_bytes = 4 * vector_bytes;
    for (int i = 0; i < Width; i += pass_bytes) {
      UNROLLED for (int v = 0; v < pass_bytes; v += vector_bytes) {
        Store(to + i + v, signed_sum(first + i + v, second + i + v, signs));
      }
    }
  }
};

}  // namespace quantised
