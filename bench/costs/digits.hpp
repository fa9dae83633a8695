// The task of the programs here: to print the last digit of each number of the input. Each program adds one
// cost to that, and is named after the advice that `pond inspect` should give first.
#pragma once

#include <unistd.h>

constexpr int count = 100'000;

struct Digits {
  char lines[2 * count];

  void read_all() {
    static char input[1 << 16];
    int filled = 0;
    char last = '0';
    for (long size = 0; (size = read(0, input, sizeof input)) > 0;)
      for (long at = 0; at < size; last = input[at++])
        if (input[at] == '\n') set(filled++, last - '0');
  }

  void set(int index, int digit) {
    lines[2 * index] = static_cast<char>('0' + digit);
    lines[2 * index + 1] = '\n';
  }

  bool write_all() const { return write(1, lines, sizeof lines) == sizeof lines; }
};

inline Digits digits;

// The compiler must work out the value, and must take memory as read.
template <class Value>
void keep(Value value) {
  asm volatile("" : : "r"(value) : "memory");
}
