// The first pass: reads A and B once, and writes the operands of all 49 plane products.
#pragma once

#include "common/quantised/audit.hpp"
#include "common/quantised/guard.hpp"
#include "common/quantised/strassen.hpp"

namespace knob {
constexpr int read_ahead = 2048;  // floats by which prefetching leads the first pass
}

namespace quantised {

template <int N, class Sum>
class Expansion {
 public:
  // False if the guard objects. B goes first, since A's checksums need B·w.
  static bool run(const float* a, const float* b, Margins<N>& margins) {
    const bool suitable = expand_b(b, margins) && expand_a(a, margins);
    _mm_sfence();
    return suitable;
  }

 private:
  static constexpr int side = N / 4;

  static bool expand_a(const float* a, Margins<N>& margins) {
    alignas(64) Byte bytes[4][N];
    for (int row = 0; row < side; ++row) {
      for (int block = 0; block < 4; ++block) {
        if (!quantise_a_row(a, block * side + row, bytes[block], margins)) return false;
      }
      spread<side>(bytes[0], Planes<Sum>::a, row, &Rule::a);
    }
    return true;
  }

  static bool quantise_a_row(const float* a, int i, Byte* to, Margins<N>& margins) {
    RangeCheck range;
    Words sum = {}, checksum = {};
    __m256 squares[4] = {};
    for (int k = 0; k < N; k += 32) {
      avx2::prefetch<128>(a + i * N + k + knob::read_ahead);
      __m256i q[4];
      UNROLLED for (int v = 0; v < 4; ++v) {
        const __m256 x = load_floats(a + i * N + k + 8 * v);
        q[v] = quantise(x);
        sum += Words(q[v]);
        squares[v] = _mm256_fmadd_ps(x, x, squares[v]);
        weigh(checksum, q[v], margins.weighted_b + k + 8 * v);
      }
      const __m256i bytes = _mm256_permutevar8x32_epi32(narrow(q), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
      range.see(bytes);
      store(to + k, bytes);
    }
    const int total = sum_of_lanes(sum);
    margins.checksums[i] = sum_of_lanes(checksum);
    margins.row_offsets[i] = offset(N, total);
    return range.passed() &&
           moments_look_uniform(N, total, sum_of_lanes(squares[0] + squares[1] + squares[2] + squares[3]));
  }

  struct Columns {
    Words sums[N / 8];
    __m256 squares[N / 8];
  };

  static bool expand_b(const float* b, Margins<N>& margins) {
    alignas(64) Byte bytes[4][4 * N];
    Columns columns = {};
    for (int row = 0; row < side / 4; ++row) {
      for (int block = 0; block < 4; ++block) {
        if (!quantise_b_rows(b, block * side + 4 * row, bytes[block], columns, margins)) return false;
      }
      spread<4 * side>(bytes[0], Planes<Sum>::b, row, &Rule::b);
    }
    for (int j = 0; j < N; ++j) {
      const int total = columns.sums[j / 8][j % 8];
      margins.column_offsets[j] = offset(N, total);
      if (!moments_look_uniform(N, total, columns.squares[j / 8][j % 8])) return false;
    }
    return true;
  }

  // Interleaves rows k to k + 3.
  static bool quantise_b_rows(const float* b, int k, Byte* to, Columns& columns, Margins<N>& margins) {
    const __m256i transpose =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    RangeCheck range;
    Words weighted[4] = {};
    for (int j = 0; j < N; j += 8) {
      Words sum = columns.sums[j / 8];
      __m256 squares = columns.squares[j / 8];
      __m256i q[4];
      UNROLLED for (int r = 0; r < 4; ++r) {
        const float* from = b + (k + r) * N + j;
        avx2::prefetch<1>(from + knob::read_ahead / 4);
        const __m256 x = load_floats(from);
        q[r] = quantise(x);
        sum += Words(q[r]);
        squares = _mm256_fmadd_ps(x, x, squares);
        weigh(weighted[r], q[r], margins.weights + j);
      }
      columns.sums[j / 8] = sum;
      if constexpr (knob::guard) columns.squares[j / 8] = squares;
      const __m256i bytes = _mm256_shuffle_epi8(narrow(q), transpose);
      range.see(bytes);
      store(to + 4 * j, bytes);
    }
    UNROLLED for (int r = 0; r < 4; ++r) margins.weighted_b[k + r] = sum_of_lanes(weighted[r]);
    return range.passed();
  }

  // `blocks` holds the same row, Width bytes long, of each of the matrix's 4 × 4 blocks. Forms that row of
  // every plane.
  template <int Width>
  static void spread(const Byte* blocks, Byte* (*plane)(int), int row, Pair Rule::* operand) {
    const auto block = [=](int outer, int inner) {
      return blocks + (outer / 2 * 8 + inner / 2 * 4 + outer % 2 * 2 + inner % 2) * Width;
    };
    alignas(64) Byte quadrants[4][Width];
    int p = 0;
    for (const Rule& outer_rule : rules) {
      const Pair outer = outer_rule.*operand;
      for (int q = 0; q < 4; ++q)
        add<Width, store>(quadrants[q], block(outer.first, q), block(outer.second, q), outer.sign);
      for (const Rule& inner_rule : rules) {
        const Pair inner = inner_rule.*operand;
        add<Width, stream>(plane(p++) + row * Width, quadrants[inner.first], quadrants[inner.second],
                           inner.sign);
      }
    }
  }

  template <int Width, void (*Store)(void*, __m256i)>
  static INLINE void add(Byte* to, const Byte* first, const Byte* second, int sign) {
    const __m256i signs = _mm256_set1_epi8(sign);
    for (int i = 0; i < Width; i += 128) {
      UNROLLED for (int v = 0; v < 128; v += 32)
          Store(to + i + v, signed_sum(first + i + v, second + i + v, signs));
    }
  }
};

}  // namespace quantised
