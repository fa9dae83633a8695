#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

void sort(unsigned* a, int n) {
  static const hwy::Sorter sorter = [] {
    hwy::DisableTargets(HWY_AVX2 - 1);  // the lower bits are AVX-512, which the judge lacks
    return hwy::Sorter();
  }();
  sorter(a, n, hwy::SortAscending());
}
