// Random arrays and ranges, for the programs that make inputs.
#pragma once

#include <algorithm>
#include <cstdio>
#include <pond/random.hpp>

constexpr int greatest_value = 1'000'000'000;

inline void print_values(pond::Random& random, int count, int least, int most) {
  for (int i = 1; i <= count; ++i)
    std::printf("%d%c", int(random.between(least, most)), i < count ? ' ' : '\n');
}

// A line `l r`, with 0 <= l < r <= size and r - l <= widest.
inline void print_range(pond::Random& random, int size, int widest) {
  const int width = int(random.between(1, std::min(widest, size))),
            begin = int(random.between(0, size - width));
  std::printf("%d %d\n", begin, begin + width);
}
