// Decimal integers in a library's own buffer, many digits at a time. This is C and C++11, and includes
// nothing.
#pragma once

#define POND_INLINE static inline __attribute__((always_inline))
#define POND_OUT_OF_LINE static __attribute__((noinline, unused))
#define POND_EACH_BYTE(value) (0x0101010101010101ULL * (value))

typedef unsigned long long pond_word;
typedef __SIZE_TYPE__ pond_size;

// The bytes that reading or writing one number may touch.
enum { pond_number_room = 32 };

POND_INLINE int pond_is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

POND_INLINE pond_word pond_load(const char* from) {
  pond_word word;
  __builtin_memcpy(&word, from, sizeof word);
  return word;
}

POND_INLINE void pond_store(char* to, pond_word word) { __builtin_memcpy(to, &word, sizeof word); }

POND_INLINE char* pond_after_spaces(char* at, const char* end) {
  while (at < end && pond_is_space(*at)) ++at;
  return at;
}

POND_INLINE char* pond_after_word(char* at, const char* end) {
  for (; end - at >= 8; at += 8) {
    const pond_word bytes = pond_load(at);
    if ((bytes - POND_EACH_BYTE(' ' + 1)) & ~bytes & POND_EACH_BYTE(0x80)) break;  // one is ' ' or below
  }
  while (at < end && !pond_is_space(*at)) ++at;
  return at;
}

// Its lowest bit lies in the first byte that is above 9.
POND_INLINE pond_word pond_non_digits(pond_word digits) {
  return ((digits + POND_EACH_BYTE(6)) | digits) & POND_EACH_BYTE(0xF0);
}

// The first byte is the leading digit, here and in pond_digits_of.
POND_INLINE pond_word pond_value_of(pond_word digits) {
  const pond_word twos = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  const pond_word fours = (twos * 100 + (twos >> 16)) & 0x0000FFFF0000FFFF;
  return (fours * 10000 + (fours >> 32)) & 0xFFFFFFFF;
}

// Of a number below 10^8.
POND_INLINE pond_word pond_digits_of(pond_word value) {
  const pond_word fours = value / 10000 | value % 10000 << 32;
  const pond_word hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;  // 2^20 / 100, rounded up
  const pond_word twos = hundreds | (fours - hundreds * 100) << 16;
  const pond_word tens = twos * 103 >> 10 & 0x000F000F000F000F;  // 2^10 / 10, rounded up
  return tens | (twos - tens * 10) << 8;
}

// The digits that a text starts with. Their count is 0 if there are none, or if 64 bits do not hold them.
typedef struct {
  pond_word value;
  long count;
} pond_numeral;

POND_OUT_OF_LINE pond_numeral pond_any_numeral(const char* text) {
  static const unsigned powers_of_ten[8] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
  const pond_numeral none = {0, 0};
  pond_numeral found = none;
  pond_word digits = pond_load(text) ^ POND_EACH_BYTE('0');
  while (!pond_non_digits(digits)) {
    if (found.count == 16) return none;
    found.value = found.value * 100000000 + pond_value_of(digits);
    found.count += 8;
    digits = pond_load(text + found.count) ^ POND_EACH_BYTE('0');
  }
  const int last = __builtin_ctzll(pond_non_digits(digits)) / 8;
  found.count += last;
  if (__builtin_mul_overflow(found.value, powers_of_ten[last], &found.value) ||
      __builtin_add_overflow(found.value, pond_value_of(digits << 8 << (56 - 8 * last)), &found.value))
    return none;
  return found;
}

// The same after `signs` bytes, 0 or 1, which its count includes.
POND_INLINE pond_numeral pond_any_signed_numeral(const char* text, int signs) {
  pond_numeral found = pond_any_numeral(text + signs);
  if (found.count > 0) found.count += signs;
  return found;
}

#ifdef __SSSE3__
// Up to 15 bytes take no branch on their count. The next number waits for that count, so it does not wait for
// `signs`.
POND_INLINE pond_numeral pond_numeral_at(const char* text, int signs) {
  typedef unsigned char digits_type __attribute__((vector_size(16)));
  typedef char bytes __attribute__((vector_size(16)));
  typedef short shorts __attribute__((vector_size(16)));
  typedef int ints __attribute__((vector_size(16)));
  const bytes from_the_end = {-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1};
  const bytes tens = {10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1};
  const shorts hundreds = {100, 1, 100, 1, 100, 1, 100, 1};
  const shorts myriads = {10000, 1, 10000, 1, 10000, 1, 10000, 1};
  digits_type digits;
  __builtin_memcpy(&digits, text, sizeof digits);
  const unsigned non_digits = __builtin_ia32_pmovmskb128((bytes)(digits - '0' > 9));
  const unsigned after_first = non_digits & ~1U;
  if (__builtin_expect(after_first == 0 || (non_digits >> signs & 1), 0))
    return pond_any_signed_numeral(text, signs);
  const char count = (char)__builtin_ctz(after_first);
  digits = (digits - '0') & (digits_type)((bytes)digits >= '0');
  const bytes aligned = __builtin_ia32_pshufb128((bytes)digits, from_the_end + count);  // zeros come first
  const ints fours = __builtin_ia32_pmaddwd128(__builtin_ia32_pmaddubsw128(aligned, tens), hundreds);
  const ints eights = __builtin_ia32_pmaddwd128(__builtin_ia32_packssdw128(fours, fours), myriads);
  const pond_numeral found = {(unsigned)eights[0] * 100000000ULL + (unsigned)eights[1], count};
  return found;
}
#else
POND_INLINE pond_numeral pond_numeral_at(const char* text, int signs) {
  return pond_any_signed_numeral(text, signs);
}
#endif

// Takes white space and a number from [*next, end), into an integer of 4 or 8 bytes. It gives 0 and changes
// nothing unless the number is plain, fits, and ends well before `end`: then the library decides.
POND_INLINE int pond_take_number(char** next, const char* end, void* target, int bytes, int is_signed) {
  char* const start = pond_after_spaces(*next, end);
  if (end - start < pond_number_room) return 0;
  const int is_negative = is_signed && *start == '-';
  const pond_numeral found = pond_numeral_at(start, is_negative);
  const pond_word largest = (~0ULL >> (64 - 8 * bytes + is_signed)) + is_negative;
  if (found.count == 0 || found.value > largest) return 0;
  *next = start + found.count;
  const pond_word value = is_negative ? -found.value : found.value;
  __builtin_memcpy(target, &value, bytes);
  return 1;
}

// A number below 10^8, without leading zeros.
POND_INLINE char* pond_put_leading(char* to, pond_word value) {
  const pond_word digits = pond_digits_of(value);
  const int zeros = __builtin_ctzll(digits | 1ULL << 56) / 8;
  pond_store(to, digits >> 8 * zeros | POND_EACH_BYTE('0'));
  return to + 8 - zeros;
}

POND_INLINE char* pond_put_eight(char* to, pond_word value) {
  pond_store(to, pond_digits_of(value) | POND_EACH_BYTE('0'));
  return to + 8;
}

// Returns the end of the text.
POND_OUT_OF_LINE char* pond_put_number(char* to, pond_word value, int is_signed) {
  const pond_word e8 = 100000000;
  const int is_negative = is_signed && value >> 63;
  *to = '-';
  to += is_negative;
  value = is_negative ? -value : value;
  if (value < e8) return pond_put_leading(to, value);
  const pond_word high = value / e8;
  if (high < 10) {
    *to++ = (char)('0' + high);
  } else {
    to = high < e8 ? pond_put_leading(to, high) : pond_put_eight(pond_put_leading(to, high / e8), high % e8);
  }
  return pond_put_eight(to, value % e8);
}
