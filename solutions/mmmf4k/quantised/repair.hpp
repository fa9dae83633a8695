// Puts right the rows that fail the audit, each by the cheapest means that brings its excess to zero:
//
//     Fault                      Found by                                        Cost
//     one wrap                   the excess, which is its column's weights       an addition
//     two wraps                  trying the row's largest values as one of them  a few additions
//     more wraps                 computing the row's largest values again        a column of B for each
//     a product that saturated   the ratio of the two excesses                   a column of B for each copy
//     anything else              computing the row again                         all of B
#pragma once

#include "mmmf4k/quantised/audit.hpp"

namespace quantised {

struct Repairs {
  int wraps = 0;    // undone by an addition
  int entries = 0;  // computed again
  int rows = 0;     // computed again
};

template <int N>
class Repair {
 public:
  Repair(const float* a, const float* b, float* c, Margins<N>& margins, Repairs& repairs)
      : a_(a), b_(b), c_(c), margins_(margins), repairs_(repairs) {}

  // False if there is more to repair than chance explains: the inputs are correlated.
  bool run() {
    int wrong = 0;
    for (int i = 0; i < N; ++i) wrong += !is_right(i);
    if (wrong > most_wrong_rows) return false;

    int rows[most_costly_rows], count = 0, costly = 0;
    for (int i = 0; i < N; ++i) {
      if (is_right(i) || undo_lone_wrap(i)) continue;
      const int entries_before = repairs_.entries;
      const bool repaired = repair_saturation(i) && repair_wraps(i);
      if (repaired && repairs_.entries == entries_before) continue;
      if (++costly > most_costly_rows) return false;
      if (!repaired) rows[count++] = i;
    }
    if (count > 0) recompute_rows(rows, count);
    return true;
  }

 private:
  static constexpr int wrap = 1 << 16;
  static constexpr int side = N / 4;      // of a plane
  static constexpr int most_guesses = 8;  // at a row's saturation, and again at its wraps
  // With 38 levels and n = 4096 a tenth of the rows are wrong, and one or two need anything computed again.
  static constexpr int most_wrong_rows = N / 2, most_costly_rows = N / 16;

  Word excess(int check, int i) const { return margins_.excess[check][i]; }
  bool is_right(int i) const { return excess(0, i) == 0 && excess(1, i) == 0; }
  bool has_only_wraps(int i) const { return excess(0, i) % wrap == 0 && excess(1, i) % wrap == 0; }

  // The integer that C[i][j] was made from.
  int stored(int i, int j) const {
    return std::lrint(double{c_[i * N + j]} * scale * scale - margins_.row_offsets[i] -
                      margins_.column_offsets[j]);
  }

  void replace(int i, int j, int value) {
    const Word change = value - stored(i, j);
    for (int check = 0; check < checks; ++check)
      margins_.excess[check][i] += change * margins_.weights[check][j];
    c_[i * N + j] = dequantise<float>(value, margins_.row_offsets[i], margins_.column_offsets[j]);
  }

  // A value that wrapped by chance was just past one end of 16 bits, and so lies near the other.
  bool repair_wraps(int i) {
    if (is_right(i) || undo_lone_wrap(i)) return true;
    int columns[N];
    std::iota(columns, columns + N, 0);
    const float* row = c_ + i * N;
    std::partial_sort(columns, columns + most_guesses, columns + N,
                      [row](int j, int k) { return std::abs(row[j]) > std::abs(row[k]); });

    for (int guess = 0; guess < most_guesses; ++guess) {
      if (undo_two_wraps(i, columns[guess])) return true;
    }
    for (int guess = 0; guess < most_guesses; ++guess) {
      recompute_entry(i, columns[guess]);
      if (is_right(i) || undo_lone_wrap(i)) return true;
    }
    return false;
  }

  bool undo_lone_wrap(int i) {
    if (!has_only_wraps(i)) return false;
    const int sign = static_cast<int>(excess(0, i)) < 0 ? -1 : 1;
    const Word* weights = margins_.weights[0];
    const int j = std::find(weights, weights + N, sign * excess(0, i) / wrap) - weights;
    if (j == N || sign * excess(1, i) != wrap * margins_.weights[1][j]) return false;
    if (sign * stored(i, j) < wrap / 4) return false;  // too far from the end to be chance
    replace(i, j, stored(i, j) - sign * wrap);
    ++repairs_.wraps;
    return true;
  }

  // One of them is guessed to be in column j.
  bool undo_two_wraps(int i, int j) {
    const int value = stored(i, j);
    replace(i, j, value < 0 ? value + wrap : value - wrap);
    if (!undo_lone_wrap(i)) {
      replace(i, j, value);
      return false;
    }
    ++repairs_.wraps;
    return true;
  }

  // Where an entry of a plane product goes in a row of C: the sign of its copy in each of the four blocks.
  // Each level of Strassen sends it to the left half, to the right one, or to both with opposite signs.
  struct Copies {
    static constexpr int ways = 3 * 3;
    int signs[4] = {};

    explicit Copies(int way) {
      constexpr int halves[3][2] = {{1, 0}, {0, 1}, {1, -1}};
      for (int block = 0; block < 4; ++block)
        signs[block] = halves[way / 3][block / 2] * halves[way % 3][block % 2];
    }
    Word weight(const Word* weights, int column) const {
      Word sum = 0;
      UNROLLED for (int block = 0; block < 4; ++block) sum += signs[block] * weights[block * side + column];
      return sum;
    }
  };

  // Each excess is the error times the weight of its copies. Modulo 2^16, wraps do not disturb their ratio.
  // True if only wraps are left.
  bool repair_saturation(int i) {
    if (has_only_wraps(i)) return true;
    int guesses = 0;
    for (int way = 0; way < Copies::ways; ++way) {
      const Copies copies(way);
      for (int column = 0; column < side; ++column) {
        const Word mismatch = excess(0, i) * copies.weight(margins_.weights[1], column) -
                              excess(1, i) * copies.weight(margins_.weights[0], column);
        if (mismatch % wrap != 0) continue;
        if (++guesses > most_guesses) return false;
        recompute_copies(i, column, copies);
        if (has_only_wraps(i)) return true;
      }
    }
    return false;
  }

  void recompute_copies(int i, int column, const Copies& copies) {
    for (int block = 0; block < 4; ++block) {
      if (copies.signs[block] != 0) recompute_entry(i, block * side + column);
    }
  }

  void recompute_entry(int i, int j) {
    const __m256i down = _mm256_setr_epi32(0, N, 2 * N, 3 * N, 4 * N, 5 * N, 6 * N, 7 * N);
    Words sum = {};
    for (int k = 0; k < N; k += 8) {
      const __m256 column = _mm256_i32gather_ps(b_ + k * N + j, down, sizeof(float));
      sum += Words(quantise(load_floats(a_ + i * N + k))) * Words(quantise(column));
    }
    replace(i, j, static_cast<int>(sum_of_lanes(sum)));
    ++repairs_.entries;
  }

  // In 32 bits, where nothing overflows. The rows hold their own sums, and share one pass over B.
  void recompute_rows(const int* rows, int count) {
    for (int r = 0; r < count; ++r) std::memset(c_ + rows[r] * N, 0, N * sizeof(float));
    for (int k = 0; k < N; ++k) {
      const float* b_row = b_ + k * N;
      for (int r = 0; r < count; ++r) {
        const auto factor = Words(quantise(_mm256_set1_ps(a_[rows[r] * N + k])));
        float* sums = c_ + rows[r] * N;
        for (int j = 0; j < N; j += 8) {
          const Words term = factor * Words(quantise(load_floats(b_row + j)));
          store(sums + j, __m256i(Words(load(sums + j)) + term));
        }
      }
    }
    for (int r = 0; r < count; ++r) {
      float* row = c_ + rows[r] * N;
      for (int j = 0; j < N; j += 8) {
        _mm256_store_ps(row + j, dequantise(_mm256_cvtepi32_ps(load(row + j)), margins_.row_offsets[rows[r]],
                                            _mm256_load_ps(margins_.column_offsets + j)));
      }
    }
    repairs_.rows += count;
  }

  const float *a_, *b_;
  float* c_;
  Margins<N>& margins_;
  Repairs& repairs_;
};

}  // namespace quantised
