#include <hwy/contrib/sort/vqsort.h>

void sort(unsigned* a, int n) {
  static const hwy::Sorter sorter;
  sorter(a, n, hwy::SortAscending());
}
