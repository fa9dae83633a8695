// One pass deals the values into columns by their size, and sorting networks order the columns. What an
// overfull column has no room for is merged in afterwards, so uneven values only cost time.
#include "common/shuffles.hpp"
#include "common/sort/network.hpp"

namespace knob {
constexpr int columns = 1264;  // an odd multiple of 16 spreads a column over the cache's sets
}
static_assert(knob::columns > 0 && knob::columns % 8 == 0, "a vector holds eight columns");

namespace {

using sorting::table_rows;

constexpr int most = 2 * table_rows * knob::columns;
constexpr unsigned full = table_rows * knob::columns;

alignas(64) unsigned table[full];
alignas(64) unsigned next[knob::columns];  // each column's first free cell
unsigned spilled[most];

INLINE unsigned column_of(unsigned value) { return std::uint64_t{value} * knob::columns >> 32; }

// `out` holds the column's first 16 values, in order. Merges the rest in, from the back.
__attribute__((noinline)) void merge_spilled(unsigned* out, int count, const unsigned* rest) {
  for (int i = table_rows, j = count - table_rows; j > 0;) {
    const bool own = i > 0 && out[i - 1] > rest[j - 1];
    const unsigned value = own ? out[--i] : rest[--j];
    out[i + j] = value;
  }
}

}  // namespace

void sort(unsigned* a, int n) {
  if (n > most) {
    std::sort(a, a + n);
    return;
  }
  std::memset(table, 255, sizeof table);
  for (int c = 0; c < knob::columns; c += 8)
    avx2::store(next + c, __m256i(avx2::Words{0, 1, 2, 3, 4, 5, 6, 7} + c));
  unsigned* rest = spilled;
  _Pragma("GCC unroll 8") for (int i = 0; i < n; ++i) {
    const unsigned value = a[i], column = column_of(value), cell = next[column];
    next[column] = cell + knob::columns;
    if (__builtin_expect(cell < full, 1)) {
      table[cell] = value;
    } else {
      *rest++ = value;
    }
  }
  std::sort(spilled, rest);

  rest = spilled;
  unsigned* out = a;
  for (int first = 0; first < knob::columns; first += 8) {
    __m256i rows[table_rows];
    sorting::sort_columns(table + first, knob::columns, rows);
    UNROLLED for (int r = 0; r < table_rows; r += 4) avx2::transpose_halves<4>(rows + r);
    UNROLLED for (int c = 0; c < 8; ++c) {
      const unsigned count = next[first + c] / knob::columns;
      const auto eight = [&](int r) {
        const __m256i x = rows[r + c % 4], y = rows[r + 4 + c % 4];
        return c < 4 ? _mm256_permute2x128_si256(x, y, 0x20) : _mm256_permute2x128_si256(x, y, 0x31);
      };
      if (__builtin_expect(a + n - out >= table_rows, 1)) {
        avx2::store_anywhere(out, eight(0));
        avx2::store_anywhere(out + 8, eight(8));
      } else {
        const __m256i last[] = {eight(0), eight(8)};
        std::memcpy(out, last, count * sizeof *out);
      }
      if (__builtin_expect(count > table_rows, 0)) {
        merge_spilled(out, count, rest);
        rest += count - table_rows;
      }
      out += count;
    }
  }
}
