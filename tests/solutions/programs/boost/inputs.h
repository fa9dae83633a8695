// Seeded chance, and inputs with everything that a reader may meet. This is C and C++11.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned long long state;

static unsigned long long draw(void) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state ^ state >> 31) * 0x9E3779B97F4A7C15ULL;
}

static unsigned below(unsigned bound) { return (unsigned)(draw() >> 32) % bound; }

// Of any length, and often next to a power of two or of ten.
static unsigned long long any_number(void) {
  unsigned long long value = draw();
  value >>= below(64);
  if (below(4) == 0) value = (1ULL << below(64)) - 1;
  if (below(4) == 0) {
    value = 1;
    for (unsigned zeros = below(20); zeros > 0; --zeros) value *= 10;
    value -= below(2);
  }
  return below(4) == 0 ? -value : value;
}

enum { longest_word = 150000 };

static inline void write_token(FILE* file) {
  static const char* const odd[] = {"+7",
                                    "-",
                                    "-0",
                                    "0x1F",
                                    "007",
                                    "1e5",
                                    "3.25",
                                    "12,34",
                                    "--1",
                                    "9:",
                                    "9/",
                                    "\xE4\xB8\xAD",
                                    "4294967296",
                                    "2147483648",
                                    "-2147483649",
                                    "a\x01z",
                                    "7\xFA",
                                    "word",
                                    "18446744073709551616",
                                    "-9223372036854775809",
                                    "99999999999999999999999",
                                    "000000000000000000000000000000000000012"};
  const unsigned kind = below(1000);
  if (kind == 0) {
    for (unsigned size = below(below(8) ? 5000 : longest_word / 2); size > 0; --size)
      fputc('a' + size % 26, file);
  } else if (kind < 4) {
    fputc('\0', file);
  } else if (kind < 100) {
    fputs(odd[below(sizeof odd / sizeof *odd)], file);
  } else if (kind < 600) {
    fprintf(file, "%d", (int)any_number());
  } else {
    fprintf(file, kind < 800 ? "%lld" : "%llu", any_number());
  }
}

static inline void write_input(FILE* file) {
  static const char* const gaps[] = {" ", " ", " ", "\n", "\n", "\r\n", " \n", "\t", "\n\n\v\f  "};
  for (unsigned tokens = below(3) ? below(30000) : below(6); tokens > 0; --tokens) {
    write_token(file);
    if (tokens > 1 || below(2)) fputs(gaps[below(sizeof gaps / sizeof *gaps)], file);
  }
}
