// What the two programs that make inputs share.
#pragma once

#include "common/drivers/ranges.hpp"

inline void print_input(pond::Random& random, int size, int queries, int widest, int most = greatest_value) {
  std::printf("%d %d\n", size, queries);
  print_values(random, size, 0, most);
  for (int i = 0; i < queries; ++i) print_range(random, size, widest);
}
