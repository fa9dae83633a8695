// Numbers below 10^9 as columns of one width, with spaces in front. Sixteen of them fill 160 bytes, so no
// number takes any work of its own.
#pragma once

#include "common/io/format.hpp"
#include "common/pipeline.hpp"

namespace io {

constexpr int column_bytes = 10;  // nine digits and a space
constexpr int columns_at_once = 16;

// x · factor / 2^32. One shuffle gathers these only in the order 0, 2, 1, 3 of each half's lanes.
INLINE Words high_words(Words x, std::uint32_t factor) {
  const Longs even = times(Longs(x), factor), odd = times(Longs(x) >> 32, factor);
  return Words(_mm256_shuffle_ps(__m256(even), __m256(odd), _MM_SHUFFLE(3, 1, 3, 1)));
}

// Four numbers in each half. A number's *head* is all but its last digit.
struct ColumnParts {
  Shorts heads;  // in base 10^4, of numbers 0, 2, 1 and 3
  Words tails;   // as text: the last digit and a space
};

INLINE ColumnParts divide_columns(Words x) {
  const Words tens = high_words(x, 429'496'730);           // 2^32 / 10, rounded up
  const Words upper = high_words(x, 2'814'749'768) >> 16;  // 2^48 / 10^5, rounded up
  const auto tens_in_order = Shorts(_mm256_shuffle_epi32(__m256i(tens), _MM_SHUFFLE(3, 1, 2, 0)));
  return {interleave(upper, modulo_10000(tens, upper)),
          Words(Shorts(x) - low_product(tens_in_order, 10)) | Words(constant('0' | ' ' << 8))};
}

// Eight digits in each lane as text, with spaces for leading zeros. Negating sets bit 4 in the first byte
// that is not 0 and in all later ones, and that bit tells '0' from a space.
INLINE __m256i blank_leading_zeros(__m256i digits) {
  return digits | (__m256i(-Longs(digits)) & constant(('0' - ' ') * 0x01010101)) | constant(' ' * 0x01010101);
}

struct ColumnDigits {
  Fours heads;  // of the even numbers, and of the odd ones
  Words tails;
};

INLINE ColumnDigits find_digits(ColumnParts parts) { return {split_fours(parts.heads), parts.tails}; }

// Each half of columns[i] starts with the text of that half's number i.
INLINE void spell_columns(ColumnDigits digits, __m256i* columns) {
  const __m256i even = blank_leading_zeros(digits.heads.first), odd = blank_leading_zeros(digits.heads.last);
  const auto even_tails = __m256i(digits.tails), odd_tails = __m256i(Longs(digits.tails) >> 32);
  columns[0] = _mm256_unpacklo_epi64(even, even_tails);
  columns[1] = _mm256_unpacklo_epi64(odd, odd_tails);
  columns[2] = _mm256_unpackhi_epi64(even, even_tails);
  columns[3] = _mm256_unpackhi_epi64(odd, odd_tails);
}

// Joins eight columns in each half to five stretches of 16 bytes, which are stored whole: stores of single
// columns would often cross a multiple of 32 bytes, and those are slow. `text` ends with the text so far.
template <int Column = 1>
INLINE void store_columns(__m256i text, const __m256i* columns, char* to) {
  constexpr int stretch = sizeof(__m128i), start = Column * column_bytes, missing = stretch - start % stretch;
  if constexpr (missing <= column_bytes) {
    const __m256i whole = _mm256_alignr_epi8(columns[Column], text, missing);
    store_half(to + start + missing - stretch, whole, 0);
    store_half(to + start + missing - stretch + columns_at_once / 2 * column_bytes, whole, 1);
  }
  if constexpr (Column + 1 < columns_at_once / 2)
    store_columns<Column + 1>(_mm256_alignr_epi8(columns[Column], text, column_bytes), columns, to);
}

// Of each half's first four numbers, and of its last four.
template <class T>
struct Both {
  T early, late;
};

// `count` is a multiple of columns_at_once, and not 0. It is fastest if `to` is a multiple of 16.
__attribute__((noinline)) inline void format_columns(const std::uint32_t* values, std::size_t count,
                                                     char* to) {
  constexpr int prefetch_distance = 512;
  avx2::pipeline(
      count / columns_at_once,
      [&](std::ptrdiff_t step) INLINED {
        avx2::prefetch<1>(values + step * columns_at_once + prefetch_distance);
        const auto* fours = reinterpret_cast<const __m128i*>(values + step * columns_at_once);
        return Both<ColumnParts>{divide_columns(Words(load_halves(fours, fours + 2))),
                                 divide_columns(Words(load_halves(fours + 1, fours + 3)))};
      },
      [&](const Both<ColumnParts>& parts)
          INLINED { return Both<ColumnDigits>{find_digits(parts.early), find_digits(parts.late)}; },
      [&](std::ptrdiff_t step, const Both<ColumnDigits>& digits) INLINED {
        __m256i columns[columns_at_once / 2];
        spell_columns(digits.early, columns);
        spell_columns(digits.late, columns + 4);
        store_columns(_mm256_bslli_epi128(columns[0], sizeof(__m128i) - column_bytes), columns,
                      to + step * columns_at_once * column_bytes);
      });
}

}  // namespace io
