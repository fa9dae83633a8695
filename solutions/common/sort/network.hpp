// Sorts the columns of a table of 16 rows, a vector of columns at a time, with no branch.
#pragma once

#include "common/avx2.hpp"

namespace sorting {

constexpr int table_rows = 16;

// Batcher's odd-even merge sort: pairs of rows to put in order.
struct Network {
  int count = 0;
  int pairs[63][2] = {};

  constexpr Network() {
    for (int run = 1; run < table_rows; run *= 2)
      for (int gap = run; gap > 0; gap /= 2)
        for (int start = gap % run; start + gap < table_rows; start += 2 * gap)
          for (int i = start; i < start + gap; ++i)
            if (i / (2 * run) == (i + gap) / (2 * run)) {
              pairs[count][0] = i;
              pairs[count++][1] = i + gap;
            }
  }
};

// Sorts the columns that start at `table`, whose unused cells hold the greatest key.
template <class Key>
INLINE void sort_columns(const Key* table, long pitch, __m256i (&rows)[table_rows]) {
  constexpr Network network;
  UNROLLED for (int r = 0; r < table_rows; ++r) rows[r] = avx2::load(table + r * pitch);
  _Pragma("GCC unroll 63") for (const auto& pair : network.pairs) {
    const __m256i x = rows[pair[0]], y = rows[pair[1]];
    rows[pair[0]] = sizeof(Key) == 1 ? _mm256_min_epu8(x, y) : _mm256_min_epu32(x, y);
    rows[pair[1]] = sizeof(Key) == 1 ? _mm256_max_epu8(x, y) : _mm256_max_epu32(x, y);
  }
}

}  // namespace sorting
