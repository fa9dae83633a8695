// Text to 32-bit integers, for long arrays. The first stage copies the last 16 bytes of each word to a
// *record*. The second converts eight records at once, and needs no position or length: a number starts after
// the last byte of its record that is no digit.
#pragma once

#include "common/io/parse.hpp"

namespace io {

using Record = __m128i;

// The most words that end in a line of text, and so the most records that are written for it.
constexpr int words_in_line = avx2::line_bytes / 2;

// Appends a record for each bit of `ends`, and returns the new end of the list. Up to seven records more
// change. Loads from line[-16] to line[63].
INLINE Record* copy_words(const char* line, std::uint64_t ends, Record* records) {
  constexpr int first_step = 7, later_step = 4;  // a line has six or seven numbers of nine digits
  Record* const last = records + __builtin_popcountll(ends);
  const auto copy_one = [&] {
    *records++ = _mm_loadu_si128(reinterpret_cast<const Record*>(line + _tzcnt_u64(ends)) - 1);
    ends &= ends - 1;
  };
  UNROLLED for (int i = 0; i < first_step; ++i) copy_one();
  while (records < last) {
    UNROLLED for (int i = 0; i < later_step; ++i) copy_one();
  }
  return last;
}

// Eight records with their units first: the last eight bytes of each, and the four before those. The lower
// half of each vector has the even records.
struct Reversed {
  __m256i first_low, last_low, high;
};

INLINE Reversed load_reversed(const Record* records) {
  const __m256i a = avx2::load(records), b = avx2::load(records + 2);
  const __m256i c = avx2::load(records + 4), d = avx2::load(records + 6);
  const __m256i eights =
      _mm256_setr_epi64x(0x0001020304050607, 0x08090A0B0C0D0E0F, 0x0001020304050607, 0x08090A0B0C0D0E0F);
  const __m256i fours =
      _mm256_setr_epi64x(0x0405060700010203, 0x0C0D0E0F08090A0B, 0x0405060700010203, 0x0C0D0E0F08090A0B);
  const __m256i high = _mm256_unpackhi_epi64(_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
  return {_mm256_shuffle_epi8(_mm256_unpackhi_epi64(a, b), eights),
          _mm256_shuffle_epi8(_mm256_unpackhi_epi64(c, d), eights), _mm256_shuffle_epi8(high, fours)};
}

// The same numbers in base 100.
struct Twos {
  __m256i first_low, last_low, high;
  Words negative;
};

// A *stop* is a byte that is no digit, marked by 255. Subtracting 1 from a lane of stops borrows through the
// number's own digits, and so makes a mask of them.
template <bool Signed>
INLINE Twos join_twos(const Reversed& text) {
  const __m256i zero_digit = _mm256_set1_epi8('0');
  const __m256i first_stops = _mm256_cmpgt_epi8(zero_digit, text.first_low);
  const __m256i last_stops = _mm256_cmpgt_epi8(zero_digit, text.last_low);
  const __m256i high_stops = _mm256_cmpgt_epi8(zero_digit, text.high);
  const auto borrow_from_high = Words(Words(_mm256_packs_epi16(first_stops, last_stops)) == 0);
  const auto first_own = __m256i(Longs(first_stops) - 1), last_own = __m256i(Longs(last_stops) - 1);
  const auto high_own = __m256i(Words(high_stops) + borrow_from_high);

  const auto twos = [&](__m256i bytes, __m256i own) {
    return _mm256_maddubs_epi16(_mm256_subs_epu8(bytes, zero_digit) & own, _mm256_set1_epi16(1 | 10 << 8));
  };
  // Of the stops, the borrow has changed only the first.
  const auto minus = [&](__m256i bytes, __m256i changed) {
    return Signed ? _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('-')) & changed : __m256i{};
  };
  const __m256i low_signs = _mm256_packs_epi16(minus(text.first_low, first_own ^ first_stops),
                                               minus(text.last_low, last_own ^ last_stops));
  const auto signs = Words(low_signs | minus(text.high, high_own ^ high_stops));
  return {twos(text.first_low, first_own), twos(text.last_low, last_own), twos(text.high, high_own),
          Signed ? Words(signs != 0) : Words{}};
}

// The numbers, in the order of their records. Only leading zeros can stand before a tenth digit.
INLINE __m256i join_all(const Twos& twos) {
  const auto join = [&](__m256i x, int base) {
    return _mm256_madd_epi16(x, _mm256_set1_epi32(1 | base << 16));
  };
  const __m256i fours = _mm256_packus_epi32(join(twos.first_low, 100), join(twos.last_low, 100));
  const Words magnitude =
      Words(join(fours, 10'000)) + Words(_mm256_mullo_epi32(twos.high, constant(100'000'000)));
  return _mm256_permutevar8x32_epi32(__m256i((magnitude ^ twos.negative) - twos.negative),
                                     _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

// Each record is of a number that fits T. `count` is rounded up to whole vectors.
template <class T>
void parse_records(const Record* records, std::ptrdiff_t count, T* values) {
  if (count == 0) return;
  avx2::pipeline((count + lanes<T> - 1) / lanes<T>,
                 [=](std::ptrdiff_t i) INLINED { return load_reversed(records + i * lanes<T>); },
                 [&](const Reversed& text) INLINED { return join_twos<std::is_signed_v<T>>(text); },
                 [=](std::ptrdiff_t i, const Twos& twos)
                     INLINED { avx2::store_anywhere(values + i * lanes<T>, join_all(twos)); });
}

}  // namespace io
