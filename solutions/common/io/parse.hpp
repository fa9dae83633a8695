// Text to integers in two stages, after simdjson: find where every word ends, then convert several at once.
//
// A word is loaded by its end, so that each decimal place has a fixed position. What lies before the end of
// the previous word is masked away. Blanks and signs are below '0', and a saturating subtraction makes them
// leading zeros; so any run of white space separates words at no cost.
#pragma once

#include "common/io/source.hpp"
#include "common/pipeline.hpp"

namespace io {

constexpr int ends_overrun = 8;  // entries past the last end that may be written or read

// Bit i is set if byte i of these 64 is above the space.
INLINE std::uint64_t find_letters(const char* line) {
  const auto in_half = [](const char* half) -> std::uint64_t {
    return std::uint32_t(
        _mm256_movemask_epi8(_mm256_adds_epu8(load_bytes(half), _mm256_set1_epi8(127 - ' '))));
  };
  return in_half(line) | in_half(line + 32) << 32;
}

// Calls visit(line, ends) for each line of 64 bytes that starts before `size`, until that returns false.
// Bit i of `ends` is set if byte i of the line is a blank that follows a word. Each line is loaded a step
// early, and text[-1] is loaded too. Returns the end of the last line visited.
template <class Visit>
INLINE const char* for_lines(const char* text, std::ptrdiff_t size, Visit visit) {
  const char* const last_line = text + (size - 1) / avx2::line_bytes * avx2::line_bytes;
  std::uint64_t letters = find_letters(text), carry = std::uint8_t(text[-1]) > ' ';
  for (const char* line = text; line != last_line; line += avx2::line_bytes) {
    const std::uint64_t ends = (2 * letters + carry) & ~letters;
    carry = letters >> 63;
    letters = find_letters(line + avx2::line_bytes);
    asm volatile("" : "+r"(letters), "+r"(line));  // or gcc puts the mask off, and splits the address
    if (!visit(line, ends)) return line + avx2::line_bytes;
  }
  visit(last_line, (2 * letters + carry) & ~letters);
  return last_line + avx2::line_bytes;
}

// Lists the offset of each blank that follows a word, and returns how many there are. `size` is not 0.
inline int find_ends(const char* text, int size, int* ends) {
  constexpr int step = 4;  // ends listed between two branches
  int* next = ends;
  for_lines(text, size, [&](const char* line, std::uint64_t found) INLINED {
    int* slot = next;
    next += __builtin_popcountll(found);
    do {
      UNROLLED for (int i = 0; i < step; ++i, found &= found - 1) {
        *slot = int(line - text + _tzcnt_u64(found));
        asm("" : "+m"(*slot++));  // or gcc gathers them into a vector, slowly
      }
    } while (slot < next);
    return true;
  });
  while (next != ends && next[-1] >= size) --next;
  std::fill_n(next, ends_overrun, 0);
  return int(next - ends);
}

// What to subtract from a word's last 32 bytes, by its distance from the previous word's end: 255 from the
// bytes of earlier words, and '0' from its own. It covers any distance, which saves a comparison.
struct Subtrahends {
  unsigned char bytes[32 + Source::margin + knob::piece_bytes] = {};
  constexpr Subtrahends() {
    for (std::size_t i = 0; i < sizeof bytes; ++i) bytes[i] = i < 32 ? 255 : '0';
  }
  INLINE __m256i of_word(const int* ends, int further = 0) const {
    return load_bytes(bytes + further + (std::ptrdiff_t(ends[0]) - ends[-1]));
  }
};
alignas(64) inline constexpr Subtrahends subtrahends;

// The digits of the word that ends at ends[0], as 0 to 9, after leading zeros. `WithBlank` adds a last 0, in
// place of the blank after the word.
template <bool WithBlank = false>
INLINE __m256i load_digits(const char* text, const int* ends) {
  return _mm256_subs_epu8(load_bytes(text + ends[0] - 32 + WithBlank), subtrahends.of_word(ends, WithBlank));
}

// Each four digits as a 32-bit number.
INLINE __m256i join_fours(__m256i digits) {
  const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
  return _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 | 1 << 16));
}

// In each half: the two numbers of eight digits in `first`, then those in `second`.
INLINE __m256i join_eights(__m256i first, __m256i second) {
  return _mm256_madd_epi16(_mm256_packus_epi32(first, second), _mm256_set1_epi32(10'000 | 1 << 16));
}

template <class T>
INLINE T parse_one(const char* text, const int* ends) {
  const __m256i fours = join_fours(load_digits(text, ends));
  const auto eights = Words(join_eights(fours, fours));
  constexpr std::uint64_t e8 = 100'000'000;
  const std::uint64_t magnitude = ((sizeof(T) == 8 ? eights[1] * e8 : 0) + eights[4]) * e8 + eights[5];
  const __m256i minus = _mm256_cmpeq_epi8(load_bytes(text + ends[0] - 32), _mm256_set1_epi8('-'));
  const bool negative = std::is_signed_v<T> && _mm256_movemask_epi8(~subtrahends.of_word(ends) & minus) != 0;
  return T(negative ? -magnitude : magnitude);
}

// A word's text fills its lane in three vectors. Group 0 has the last bytes.
constexpr int groups = 3;

template <class T>
INLINE void load_groups(const char* text, const int* ends, __m256i* group) {
  // 16 bytes of a word, and of its partner in the upper half.
  const auto load_pair = [&](int word, int back) {
    const auto* low = reinterpret_cast<const __m128i*>(text - back + ends[word]);
    const auto* high = reinterpret_cast<const __m128i*>(text - back + ends[word + lanes<T> / 2]);
    return load_halves(low, high);
  };
  const __m256i a = load_pair(0, 16), b = load_pair(1, 16);
  if constexpr (sizeof(T) == 8) {
    group[0] = _mm256_unpackhi_epi64(a, b);
    group[1] = _mm256_unpacklo_epi64(a, b);
    group[2] = _mm256_unpackhi_epi64(load_pair(0, 32), load_pair(1, 32));
  } else {
    const __m256i c = load_pair(2, 16), d = load_pair(3, 16);
    const __m256i late_ab = _mm256_unpackhi_epi32(a, b), late_cd = _mm256_unpackhi_epi32(c, d);
    group[0] = _mm256_unpackhi_epi64(late_ab, late_cd);
    group[1] = _mm256_unpacklo_epi64(late_ab, late_cd);
    group[2] = _mm256_unpackhi_epi64(_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
  }
}

// The numbers that end at ends[0] to ends[lanes<T> - 1]. Each must fit T.
template <class T>
INLINE __m256i parse_lanes(const char* text, const int* ends) {
  constexpr bool wide = sizeof(T) == 8;
  using Lanes = std::conditional_t<wide, Longs, Words>;
  auto length_bits = __m256i((Words(load_bytes(ends)) - Words(load_bytes(ends - 1))) * 8);
  if (wide) length_bits = _mm256_cvtepu32_epi64(_mm256_castsi256_si128(length_bits));

  __m256i group[groups], minus = {};
  load_groups<T>(text, ends, group);
  UNROLLED for (int g = 0; g < groups; ++g) {
    const __m256i own_bits =
        g == 0 ? length_bits : _mm256_subs_epu16(length_bits, __m256i(Lanes{} + unsigned(g * 8 * sizeof(T))));
    const __m256i ones = _mm256_set1_epi8(-1);
    const __m256i earlier = wide ? _mm256_srlv_epi64(ones, own_bits) : _mm256_srlv_epi32(ones, own_bits);
    if (std::is_signed_v<T>) minus |= _mm256_cmpeq_epi8(group[g] | earlier, _mm256_set1_epi8('-'));
    group[g] = join_fours(_mm256_subs_epu8(group[g], earlier | _mm256_set1_epi8('0')));
  }

  Lanes magnitude;
  if constexpr (wide) {
    const auto eights = Longs(_mm256_shuffle_epi32(join_eights(group[1], group[0]), _MM_SHUFFLE(3, 1, 2, 0)));
    magnitude = times_1e16(Longs(group[2]) >> 32) + times(eights, 100'000'000) + (eights >> 32);
  } else {
    const auto middle = Words(_mm256_madd_epi16(group[1], _mm256_set1_epi32(10'000)));
    magnitude = Words(_mm256_mullo_epi32(group[2], constant(100'000'000))) + middle + Words(group[0]);
  }
  const auto negative = Lanes(Lanes(minus) != 0);
  return __m256i((magnitude ^ negative) - negative);
}

}  // namespace io
