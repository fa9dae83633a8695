// std::sort would pass the time limit.
#include <vector>

#include "common/sort/radix.hpp"

void sort(unsigned* a, int n) { sorting::radix_sort(a, n, std::vector<unsigned>(n).data()); }
