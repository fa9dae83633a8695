// The last pass: reads the 49 plane products once, and writes C.
//
// C is 4 × 4 blocks, each as large as a plane. One piece of every product gives that piece of every
// block, by undoing the inner level of Strassen and then the outer one:
//
//     [outer rule][inner rule]  ->  [outer rule][inner quadrant]  ->  [inner quadrant][outer quadrant]
#pragma once

#include "mmmf4k/quantised/audit.hpp"
#include "mmmf4k/quantised/strassen.hpp"

namespace quantised {

template <int N, class Planes>
class Contraction {
 public:
  // Leaves in margins.excess what the audit finds.
  static void run(float* c, Margins<N>& margins) {
    for (int top = 0; top < side; top += rows) {
      Checksums checksums[4][rows];  // by row of blocks
      for (int left = 0; left < side; left += columns) contract_piece(c, top, left, margins, checksums);
      for (int block = 0; block < 4; ++block) {
        for (int row = 0; row < rows; ++row) {
          const int i = block * side + top + row;
          for (int check = 0; check < checks; ++check)
            margins.excess[check][i] += checksums[block][row].total(check);
        }
      }
    }
    _mm_sfence();
  }

 private:
  using Sum = typename Planes::Sum;
  using Vector = typename Ring<Sum>::Vector;
  static constexpr int side = N / 4, lanes = vector_bytes / sizeof(Sum);
  using Pieces = typename Planes::template PiecesOfC<side>;
  static constexpr int rows = Pieces::rows, columns = Pieces::columns, piece_sums = rows * columns;
  static constexpr int pitch =
      piece_sums + 2 * lanes;  // a line of padding spreads pieces over the cache's sets

  static void contract_piece(float* c, int top, int left, const Margins<N>& margins,
                             Checksums (&checksums)[4][rows]) {
    const long plane_stride = Pieces::place(1, 0, 0) - Pieces::place(0, 0, 0);
    const Sum* next_piece =
        left + columns < side ? Pieces::place(0, top, left + columns) : Pieces::place(0, top + rows, 0);
    alignas(64) Sum outer_products[rule_count][4][pitch];  // by outer rule, then by inner quadrant
    for (int outer = 0; outer < rule_count; ++outer) {
      const Sum* products = Pieces::place(rule_count * outer, top, left);
      const Sum* next = outer + 1 < rule_count ? products + rule_count * plane_stride : next_piece;
      combine<Pieces::run_pitch>(products, plane_stride, next, outer_products[outer]);
    }

    // The four blocks of a column are written together, so that their weights and offsets stay in L1.
    for (int inner_column = 0; inner_column < 2; ++inner_column) {
      alignas(64) Sum blocks[2][4][pitch];  // by inner row, then by outer quadrant
      for (int inner_row = 0; inner_row < 2; ++inner_row) {
        constexpr int rule_stride = 4 * pitch;
        combine<Pieces::run_sums>(outer_products[0][2 * inner_row + inner_column], rule_stride, nullptr,
                                  blocks[inner_row]);
      }

      for (int outer_column = 0; outer_column < 2; ++outer_column) {
        const int first_column = (2 * outer_column + inner_column) * side + left;
        for (int block = 0; block < 4; ++block) {
          const int outer_row = block / 2, inner_row = block % 2;
          write(blocks[inner_row][2 * outer_row + outer_column], c, block * side + top, first_column, margins,
                checksums[block]);
        }
      }
    }
  }

  // One piece of four quadrants from that of seven products, which lie `stride` apart. So do those at `next`,
  // which it prefetches.
  template <int RunPitch>
  static INLINE void combine(const Sum* products, long stride, const Sum* next, Sum (&quadrants)[4][pitch]) {
    for (unsigned to = 0; to < piece_sums; to += 2 * lanes) {
      const unsigned from = to / Pieces::run_sums * RunPitch + to % Pieces::run_sums;
      UNROLLED for (int rule = 0; rule < rule_count; ++rule) {
        if (next) avx2::prefetch<line_bytes>(next + rule * stride + from);
      }
      combine_vector(products + from, stride, to, quadrants);
      combine_vector(products + from + lanes, stride, to + lanes, quadrants);
    }
  }

  static INLINE void combine_vector(const Sum* products, long stride, int j, Sum (&quadrants)[4][pitch]) {
    Vector sums[4] = {};
    UNROLLED for (int rule = 0; rule < rule_count; ++rule) {
      const Pair to = rules[rule].c;
      const auto term = Vector(load(products + rule * stride));
      sums[to.first] += term;
      if (to.sign > 0) sums[to.second] += term;
      if (to.sign < 0) sums[to.second] -= term;
    }
    UNROLLED for (int q = 0; q < 4; ++q) store(quadrants[q] + j, __m256i(sums[q]));
  }

  // Writes one block's piece, and adds it to the checksums of its rows.
  static INLINE void write(const Sum* piece, float* c, int top, int left, const Margins<N>& margins,
                           Checksums (&checksums)[rows]) {
    _Pragma("GCC unroll 2") for (int row = 0; row < rows; ++row) {
      const int i = top + row;
      const float row_offset = margins.row_offsets[i];
      Checksums of_row = checksums[row];
      for (int run = 0; run < columns; run += 32) {
        UNROLLED for (int v = 0; v < 4; ++v) {
          const int column = run + 8 * v, j = left + column;
          const __m256i sum = Pieces::widen(piece, row, column);
          if constexpr (sizeof(Sum) == 2) of_row.add_shorts(sum, margins.weights, j);
          if constexpr (sizeof(Sum) == 4) of_row.add(sum, margins.weights, j);
          const __m256 column_offsets = _mm256_load_ps(margins.column_offsets + j);
          _mm256_stream_ps(c + i * N + j, dequantise(_mm256_cvtepi32_ps(sum), row_offset, column_offsets));
        }
      }
      checksums[row] = of_row;
    }
  }
};

}  // namespace quantised
