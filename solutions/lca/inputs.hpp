// What the two programs that make inputs share.
#pragma once

#include "common/drivers/ranges.hpp"

// A vertex's parent is one of the `reach` vertices before it, so a reach of 1 makes a path.
inline void print_input(pond::Random& random, int size, int queries, int reach) {
  std::printf("%d %d\n", size, queries);
  for (int vertex = 1; vertex < size; ++vertex) {
    const int parent = int(random.between(std::max(vertex - reach, 0), vertex - 1));
    std::printf("%d%c", parent, vertex + 1 < size ? ' ' : '\n');
  }
  for (int i = 0; i < queries; ++i) print_range(random, size - 1, size);
}
