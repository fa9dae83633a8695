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

// Sixteen numbers, eight in each half of these vectors. A number's *head* is all but its last digit.
struct ColumnParts {
  Shorts early_heads, late_heads;  // in base 10^4: of numbers 0, 2, 1, 3, and of numbers 4, 6, 5, 7
  __m256i tails;                   // as text: the last digit and a space, of numbers 0, 4, 1, 5, 2, 6, 3, 7
};

INLINE ColumnParts divide_columns(const std::uint32_t* values) {
  Shorts heads[2];
  Words units[2];
  UNROLLED for (int i = 0; i < 2; ++i) {
    const auto* four = reinterpret_cast<const __m128i*>(values) + i;
    const auto x = Words(load_halves(four, four + 2));
    const Words tens = high_words(x, 429'496'730);           // 2^32 / 10, rounded up
    const Words upper = high_words(x, 2'814'749'768) >> 16;  // 2^48 / 10^5, rounded up
    heads[i] = interleave(upper, modulo_10000(tens, upper));
    const auto tens_in_order = Shorts(_mm256_shuffle_epi32(__m256i(tens), _MM_SHUFFLE(3, 1, 2, 0)));
    units[i] = Words(Shorts(x) - low_product(tens_in_order, 10));
  }
  return {heads[0], heads[1], __m256i(interleave(units[0], units[1]) | ('0' | ' ' << 8))};
}

// Negating eight digits sets bit 4 in the first that is not 0 and in all later ones. With a space's bits
// added, that bit tells '0' from a space.
INLINE __m256i mark_significant(__m256i digits) {
  return digits | (__m256i(-Longs(digits)) & _mm256_set1_epi8('0' - ' '));
}

struct ColumnText {
  __m256i heads_0_2, heads_1_3, heads_4_6, heads_5_7, tails;
};

INLINE ColumnText spell_columns(const ColumnParts& parts) {
  const Fours early = split_fours(parts.early_heads), late = split_fours(parts.late_heads);
  return {mark_significant(early.first), mark_significant(early.last), mark_significant(late.first),
          mark_significant(late.last), parts.tails};
}

// Eight columns are five stretches of 16 bytes. Each is put together by three shuffles: of the heads of two
// even numbers, of the heads of two odd ones, and of the tails, which also supply every byte with a space's
// bits.
struct ColumnShuffles {
  static constexpr int stretches = 5, stretch_bytes = 16, head_bytes = 8;
  alignas(32) signed char of_heads[2][stretches][32] = {}, of_tails[stretches][32] = {};

  constexpr ColumnShuffles() {
    constexpr int nothing = -1, a_space = 1;
    for (int stretch = 0; stretch < stretches; ++stretch) {
      for (int byte = 0; byte < 32; ++byte) {
        const int at = stretch * stretch_bytes + byte % stretch_bytes;
        const int number = at / column_bytes, place = at % column_bytes;
        const int head = number / 2 % 2 * head_bytes, tail = number % 4 * 4 + number / 4 * 2;
        of_heads[number % 2][stretch][byte] = place < head_bytes ? head + place : nothing;
        of_heads[1 - number % 2][stretch][byte] = nothing;
        of_tails[stretch][byte] = place < head_bytes ? a_space : tail + place - head_bytes;
      }
    }
  }
};
inline constexpr ColumnShuffles column_shuffles;

INLINE void store_columns(const ColumnText& text, char* to) {
  const auto pick = [&](__m256i from, const signed char* bytes) {
    return _mm256_shuffle_epi8(from, avx2::load(bytes));
  };
  UNROLLED for (int i = 0; i < ColumnShuffles::stretches; ++i, to += ColumnShuffles::stretch_bytes) {
    const __m256i stretch = pick(i < 2 ? text.heads_0_2 : text.heads_4_6, column_shuffles.of_heads[0][i]) |
                            pick(i < 3 ? text.heads_1_3 : text.heads_5_7, column_shuffles.of_heads[1][i]) |
                            pick(text.tails, column_shuffles.of_tails[i]);
    store_half(to, stretch, 0);
    store_half(to + columns_at_once / 2 * column_bytes, stretch, 1);
  }
}

// `count` is a multiple of columns_at_once, and not 0. It is fastest if `to` is a multiple of 16.
__attribute__((noinline)) inline void format_columns(const std::uint32_t* values, std::size_t count,
                                                     char* to) {
  constexpr int prefetch_distance = 512;
  avx2::pipeline(
      count / columns_at_once,
      [=](std::ptrdiff_t i) INLINED {
        avx2::prefetch<1>(values + i * columns_at_once + prefetch_distance);
        return divide_columns(values + i * columns_at_once);
      },
      [&](const ColumnParts& parts) INLINED { return spell_columns(parts); },
      [=](std::ptrdiff_t i, const ColumnText& text)
          INLINED { store_columns(text, to + i * columns_at_once * column_bytes); });
}

}  // namespace io
