// Radix sort from the lowest byte up. std::sort would pass the time limit.
#include <numeric>
#include <utility>
#include <vector>

void sort(unsigned* a, int n) {
  std::vector<unsigned> spare(n);
  unsigned *from = a, *to = spare.data();
  for (int shift = 0; shift < 32; shift += 8) {  // an even number of passes ends in a
    int next[257] = {};
    for (int i = 0; i < n; ++i) ++next[(from[i] >> shift & 255) + 1];
    std::partial_sum(next, next + 257, next);
    for (int i = 0; i < n; ++i) to[next[from[i] >> shift & 255]++] = from[i];
    std::swap(from, to);
  }
}
