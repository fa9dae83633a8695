// Text to 32-bit integers in one pass, for long arrays. Each word's last 16 bytes are loaded as its *record*,
// and eight records are converted at once. That needs no lengths: a number starts after the last byte of its
// record that is no digit. The integer unit finds the next words while the vector unit converts these.
#pragma once

#include "common/io/parse.hpp"

namespace io {

// Eight records with their units first: the last eight bytes of each, and the four before those.
struct Reversed {
  __m256i first_low, last_low, high;
};

// Takes the eight lowest bits of `ends`. Lanes for which there is none hold anything. Loads from line[-16] to
// line[63].
INLINE Reversed load_reversed(const char* line, std::uint64_t& ends) {
  constexpr int half = 4;
  __m256i records[half];  // record i in the lower half, and record i + 4 in the upper
  UNROLLED for (int i = 0; i < 2 * half; ++i, ends &= ends - 1) {
    const __m128i record = _mm_loadu_si128(reinterpret_cast<const __m128i*>(line + _tzcnt_u64(ends)) - 1);
    records[i % half] =
        i < half ? _mm256_castsi128_si256(record) : _mm256_inserti128_si256(records[i % half], record, 1);
  }
  const auto [a, b, c, d] = records;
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
  return __m256i((magnitude ^ twos.negative) - twos.negative);
}

// Appends the numbers of lines of text to an array, each vector a step late. Each number must fit T.
template <class T>
class LineParser {
 public:
  static constexpr int most_in_line = avx2::line_bytes / 2;

  explicit LineParser(T* values) : pending_to_(values), next_(values) {}

  // `ends` is as for_lines() gives it. Up to a vector of values after the last may change.
  INLINE void add(const char* line, std::uint64_t ends) {
    T* const first = next_;
    next_ += __builtin_popcountll(ends);
    add_vector(line, ends, first);
    while (__builtin_expect(ends != 0, 0)) add_vector(line, ends, pending_to_ + lanes<T>);
  }

  // Call it after the last line.
  INLINE void store_pending() const {
    avx2::store_anywhere(pending_to_, join_all(join_twos<std::is_signed_v<T>>(pending_)));
  }

  T* end() const { return next_; }

 private:
  INLINE void add_vector(const char* line, std::uint64_t& ends, T* to) {
    const Twos twos = join_twos<std::is_signed_v<T>>(pending_);
    pending_ = load_reversed(line, ends);
    avx2::store_anywhere(std::exchange(pending_to_, to), join_all(twos));
  }

  Reversed pending_{};
  T *pending_to_, *next_;
};

template <class T>
struct ParsedLines {
  std::ptrdiff_t bytes;
  T* end;
};

// Parses `size` bytes, a multiple of 64 and not 0, or stops after the line that takes the values past `full`.
// It is a function of its own, so that its loop has all the registers.
template <class T>
__attribute__((noinline)) ParsedLines<T> parse_lines(const char* text, std::ptrdiff_t size, T* values,
                                                     const T* full) {
  LineParser<T> parser(values);
  const char* const rest = for_lines(text, size, [&](const char* line, std::uint64_t ends) INLINED {
    if (knob::map_input) avx2::prefetch<1>(line + knob::piece_bytes);
    parser.add(line, ends);
    return parser.end() <= full;
  });
  parser.store_pending();
  return {rest - text, parser.end()};
}

}  // namespace io
