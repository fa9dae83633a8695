// Radix sort from the lowest byte up, in standard C++. Its time does not depend on the values.
#pragma once

#include <numeric>
#include <utility>

namespace sorting {

// `spare` has room for n values.
inline void radix_sort(unsigned* a, int n, unsigned* spare) {
  for (int shift = 0; shift < 32; shift += 8) {  // an even number of passes ends in a
    int next[257] = {};
    for (int i = 0; i < n; ++i) ++next[(a[i] >> shift & 255) + 1];
    std::partial_sum(next, next + 257, next);
    for (int i = 0; i < n; ++i) spare[next[a[i] >> shift & 255]++] = a[i];
    std::swap(a, spare);
  }
}

}  // namespace sorting
