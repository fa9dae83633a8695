// What the two programs that make inputs share.
#pragma once

#include "common/drivers/ranges.hpp"

// Values and amounts are at least `least`.
inline void print_input(pond::Random& random, int size, int queries, int least) {
  std::printf("%d %d\n", size, queries);
  print_values(random, size, least, greatest_value);
  for (int i = 0; i < queries; ++i) {
    if (random.below(2) == 0) {
      std::printf("0 %d ", int(random.below(size)));
      print_values(random, 1, least, greatest_value);
    } else {
      std::printf("1 ");
      print_range(random, size, size);
    }
  }
}
