// Integers to text. Each number first becomes a record of fixed size, with its digits at the end. Records are
// stored from the last to the first, so that each one covers the leading zeros of the one after it.
#pragma once

#include "common/io/system.hpp"

namespace io {

using Shorts = std::uint16_t __attribute__((vector_size(32)));

INLINE Shorts high_product(Shorts x, std::uint16_t factor) {
  return Shorts(_mm256_mulhi_epu16(__m256i(x), constant(int(factor * 0x10001U))));
}
INLINE Shorts low_product(Shorts x, std::uint16_t factor) {
  return x * Shorts(constant(int(factor * 0x10001U)));
}

// Each number below 100 as two digits, the tens in the first byte.
INLINE __m256i split_twos(Shorts x) {
  const Shorts tens = high_product(x, 6554);
  return __m256i((x << 8) - low_product(tens, 10 * 256 - 1));
}

// The digits of numbers below 10^4: from each half's first four numbers, and from its last four.
struct Fours {
  __m256i first, last;
};
INLINE Fours split_fours(Shorts x) {
  const Shorts hundreds = high_product(x, 5243) >> 3;
  const __m256i high = split_twos(hundreds), low = split_twos(x - low_product(hundreds, 100));
  return {_mm256_unpacklo_epi16(high, low), _mm256_unpackhi_epi16(high, low)};
}

// Of the 32-bit numbers in the low halves of `even` and of `odd`, interleaved.
INLINE Words over_10000(Longs even, Longs odd) {
  constexpr std::uint32_t reciprocal = 3'518'437'209;  // 2^45 / 10^4, rounded up
  return Words(_mm256_blend_epi32(__m256i(times(even, reciprocal) >> 45),
                                  __m256i(times(odd, reciprocal) >> 13), 0xAA));
}

// In the low 16 bits of each lane.
INLINE Words modulo_10000(Words x, Words quotient) {
  return Words(Shorts(x) - low_product(Shorts(quotient), 10'000));
}

INLINE Shorts interleave(Words first, Words second) {
  return Shorts(_mm256_blend_epi16(__m256i(first), __m256i(second << 16), 0xAA));
}

// A vector of numbers in base 10^4: each lane's leading place, and the others as 16 bits each, in order.
template <class Lanes>
struct Places {
  Lanes top;
  Shorts rest;
};

INLINE Places<Words> find_places(Words x) {
  const Words upper = over_10000(Longs(x), Longs(x) >> 32);
  const auto top = Words(high_product(Shorts(upper >> 4), 53'688) >> 9);  // 2^25 / 625, rounded up
  return {top, interleave(modulo_10000(upper, top), modulo_10000(x, upper))};
}

// Moves one unit of 10^8 from `low`, which is below 2·10^8, if it has one.
INLINE void carry_1e8(Longs& low, Longs& high) {
  const auto full = Words(_mm256_cmpgt_epi32(__m256i(low), _mm256_set1_epi64x(99'999'999)));
  low = Longs(Words(low) - (full & 100'000'000));
  high = Longs(Words(high) - full);
}

INLINE Places<Longs> find_places(Longs x) {
  // Quotients from the leading 32 bits alone. Each is right or one too small, which the carries mend.
  Longs top = times(x >> 32, 3'868'562'622) >> 53;  // 2^85 / 10^16
  const Longs rest = x - times_1e16(top);
  Longs middle = times(rest >> 22, 2'882'303'761) >> 36;  // 2^58 / 10^8
  Longs low = rest - times(middle, 100'000'000);
  carry_1e8(low, middle);
  carry_1e8(middle, top);
  const Words upper = over_10000(middle, low);
  return {top, interleave(upper, modulo_10000(Words(middle | low << 32), upper))};
}

// Eight numbers as records of 16 bytes: vector i has numbers i and i + 4. Digits are 0 to 9.
INLINE void spell(Places<Words> x, __m256i* records) {
  const Fours digits = split_fours(x.rest);
  const __m256i top_digits = split_twos(Shorts(x.top << 16)), zero = {};
  const __m256i top_first = _mm256_unpacklo_epi32(zero, top_digits),
                top_last = _mm256_unpackhi_epi32(zero, top_digits);
  records[0] = _mm256_unpacklo_epi64(top_first, digits.first);
  records[1] = _mm256_unpackhi_epi64(top_first, digits.first);
  records[2] = _mm256_unpacklo_epi64(top_last, digits.last);
  records[3] = _mm256_unpackhi_epi64(top_last, digits.last);
}

// Four numbers, as a vector each.
INLINE void spell(Places<Longs> x, __m256i* records) {
  const Fours digits = split_fours(x.rest);
  const Shorts top_hundreds = high_product(Shorts(x.top), 5243) >> 3;
  const Shorts top_rest = Shorts(x.top) - low_product(top_hundreds, 100);
  const __m256i top_digits = split_twos(Shorts(Longs(top_hundreds) << 32 | Longs(top_rest) << 48)), zero = {};
  const __m256i top_first = _mm256_unpacklo_epi64(zero, top_digits),
                top_last = _mm256_unpackhi_epi64(zero, top_digits);
  records[0] = _mm256_inserti128_si256(top_first, _mm256_castsi256_si128(digits.first), 1);
  records[1] = _mm256_inserti128_si256(top_last, _mm256_castsi256_si128(digits.last), 1);
  records[2] = _mm256_permute2x128_si256(top_first, digits.first, 0x31);
  records[3] = _mm256_permute2x128_si256(top_last, digits.last, 0x31);
}

INLINE void store_half(char* to, __m256i both, int half) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                   half == 0 ? _mm256_castsi256_si128(both) : _mm256_extracti128_si256(both, 1));
}

// Text that grows towards lower addresses, where up to 33 bytes more change.
class Backwards {
 public:
  Backwards(char* end, char separator) : start_(end), separator_(separator) {}

  char* start() const { return start_; }

  // Bit i is set if byte i of these records of `Size` bytes is a digit other than 0, or a record's last.
  template <int Size>
  static INLINE std::uint32_t significant(__m256i records) {
    constexpr int last = -(1 << 24);
    return _mm256_movemask_epi8(
        _mm256_cmpgt_epi8(records, _mm256_setr_epi32(0, 0, 0, Size == 16 ? last : 0, 0, 0, 0, last)));
  }

  // Puts a number and a separator in front.
  INLINE void prepend(__m256i record) {
    avx2::store_anywhere(start_ - 1 - sizeof record, record | _mm256_set1_epi8('0'));
    step_back(sizeof record, significant<32>(record));
  }

  // The same for one of two records, and their significant<16>().
  INLINE void prepend_half(__m256i records, std::uint32_t significant_bits, int half) {
    store_half(start_ - 1 - sizeof(__m128i), records | _mm256_set1_epi8('0'), half);
    step_back(sizeof(__m128i), significant_bits >> 16 * half);
  }

  INLINE void prepend_minus(bool wanted) {
    start_[-1] = '-';
    start_ -= wanted ? 1 : 0;
  }

 private:
  INLINE void step_back(std::size_t record_size, std::uint32_t significant_bits) {
    start_[-1] = separator_;
    start_ = start_ - 1 - record_size + _tzcnt_u64(significant_bits);
  }

  char* start_;
  char separator_;
};

// Writes one number, and returns its end. Up to 7 bytes more change.
inline char* format_one(std::uint64_t value, char* to) {
  constexpr std::uint64_t e8 = 100'000'000;
  const bool leads = value < e8;
  if (!leads) to = format_one(value / e8, to);
  // As above, in the lanes of one integer.
  const std::uint64_t eight = value % e8, fours = eight / 10'000 | eight % 10'000 << 32;
  const std::uint64_t hundreds = fours * 5243 >> 19 & 0x7F'0000'007F,
                      twos = (fours << 16) - hundreds * (100 * 65'536 - 1);
  const std::uint64_t tens = twos * 103 >> 10 & 0xF'000F'000F'000F,
                      digits = (twos << 8) - tens * (10 * 256 - 1);
  const std::uint64_t skipped = leads ? _tzcnt_u64(digits | 1ULL << 56) / 8 : 0;
  const std::uint64_t text = (digits | 0x3030'3030'3030'3030) >> 8 * skipped;
  std::memcpy(to, &text, sizeof text);
  return to + (sizeof text - skipped);
}

}  // namespace io
