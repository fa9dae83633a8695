// The first pass: reads A and B once, and writes the operands of all 49 plane products.
//
// A matrix is 4 × 4 blocks, each as large as a plane. The pass rounds the same few rows of all sixteen
// blocks to bytes, a band, and forms those rows of every plane from them, piece by piece. Blocks are named
// by their outer and inner quadrant:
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

  // Rounded rows, RowsPerLine of them interleaved in each line. Padding spreads the lines over L1's sets.
  template <class Pieces, int RowsPerLine>
  struct Band {
    static constexpr int lines = Pieces::rows / RowsPerLine, pitch = RowsPerLine * N + line_bytes;
    alignas(line_bytes) Byte bytes[blocks][lines][pitch];

    // Forms the rows from `top` on of every plane.
    void spread(int top, Pair Rule::* operand) const {
      for (int left = 0; left < side; left += Pieces::columns) {
        alignas(line_bytes) Byte pieces[4][4][Pieces::rows * Pieces::columns];  // by outer and inner quadrant
        for (int outer = 0; outer < 4; ++outer) {
          for (int inner = 0; inner < 4; ++inner) {
            const int down = 2 * row_of(outer) + row_of(inner);
            const int across = 2 * column_of(outer) + column_of(inner);
            Pieces::arrange(bytes[down][0] + (across * side + left) * RowsPerLine, pitch,
                            pieces[outer][inner]);
          }
        }
        form_planes<Pieces>(pieces, top, left, operand);
      }
    }
  };

  static bool expand_a(const float* a, Margins<N>& margins) {
    static Band<typename Planes::template PiecesOfA<side>, 1> band;
    for (int top = 0; top < side; top += band.lines) {
      for (int block = 0; block < blocks; ++block) {
        for (int row = 0; row < band.lines; ++row) {
          if (!quantise_a_row(a, block * side + top + row, band.bytes[block][row], margins)) return false;
        }
      }
      band.spread(top, &Rule::a);
    }
    return true;
  }

  // Rounds row i, and notes its offset and its checksums.
  static bool quantise_a_row(const float* a, int i, Byte* to, Margins<N>& margins) {
    RangeCheck range;
    Words sum = {};
    Checksums checksums;
    __m256 squares[4] = {};
    for (int k = 0; k < N; k += 4 * lanes) {
      avx2::prefetch<4 * vector_bytes>(a + i * N + k + knob::read_ahead);
      __m256i q[4];
      UNROLLED for (int v = 0; v < 4; ++v) {
        const __m256 x = load_floats(a + i * N + k + lanes * v);
        q[v] = quantise(x);
        sum += Words(q[v]);
        squares[v] = _mm256_fmadd_ps(x, x, squares[v]);
        checksums.add(q[v], margins.weighted_b, k + lanes * v);
      }
      const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
      const __m256i bytes = _mm256_permutevar8x32_epi32(narrow(q), in_order);
      range.see(bytes);
      store(to + k, bytes);
    }
    const int total = sum_of_lanes(sum);
    for (int check = 0; check < checks; ++check) margins.excess[check][i] = -checksums.total(check);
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
    static Band<typename Planes::template PiecesOfB<side>, terms_per_step> band;
    Columns columns = {};
    for (int top = 0; top < side; top += terms_per_step * band.lines) {
      for (int block = 0; block < blocks; ++block) {
        for (int step = 0; step < band.lines; ++step) {
          const int first_row = block * side + top + terms_per_step * step;
          if (!quantise_b_rows(b, first_row, band.bytes[block][step], columns, margins)) return false;
        }
      }
      band.spread(top, &Rule::b);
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
    Checksums weighted[terms_per_step];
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
        weighted[r].add_shorts(q[r], margins.weights, j);
      }
      columns.sums[j / lanes] = sum;
      if constexpr (knob::guard) columns.squares[j / lanes] = squares;
      const __m256i bytes = _mm256_shuffle_epi8(narrow(q), transpose);
      range.see(bytes);
      store(to + terms_per_step * j, bytes);
    }
    UNROLLED for (int r = 0; r < terms_per_step; ++r) {
      UNROLLED for (int check = 0; check < checks; ++check) margins.weighted_b[check][k + r] =
          weighted[r].total(check);
    }
    return range.passed();
  }

  // From the same piece of each block to that piece of every plane.
  template <class Pieces, int Bytes>
  static void form_planes(const Byte (&pieces)[4][4][Bytes], int top, int left, Pair Rule::* operand) {
    alignas(line_bytes) Byte quadrants[4][Bytes];
    int p = 0;
    for (const Rule& outer_rule : rules) {
      const Pair outer = outer_rule.*operand;
      for (int q = 0; q < 4; ++q) {
        add<Bytes, store>(quadrants[q], pieces[outer.first][q], pieces[outer.second][q], outer.sign, 0);
      }
      for (const Rule& inner_rule : rules) {
        const Pair inner = inner_rule.*operand;
        add<Bytes, stream>(static_cast<Byte*>(Pieces::place(p, top, left)), quadrants[inner.first],
                           quadrants[inner.second], inner.sign, Pieces::bias(p));
        ++p;
      }
    }
  }

  // to = first + sign · second + bias
  template <int Bytes, void (*Store)(void*, __m256i)>
  static INLINE void add(Byte* to, const Byte* first, const Byte* second, int sign, int bias) {
    const __m256i signs = _mm256_set1_epi8(sign), biases = _mm256_set1_epi8(bias);
    constexpr int pass_bytes = 4 * vector_bytes;
    for (int i = 0; i < Bytes; i += pass_bytes) {
      UNROLLED for (int v = 0; v < pass_bytes; v += vector_bytes) {
        Store(to + i + v, _mm256_add_epi8(signed_sum(first + i + v, second + i + v, signs), biases));
      }
    }
  }
};

}  // namespace quantised
