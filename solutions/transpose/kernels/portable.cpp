// Squares of one cache line a side.
#include <algorithm>

void transpose(int rows, int columns, const float* a, int lda, float* b, int ldb) {
  for (long top = 0; top < rows; top += 16)
    for (long left = 0; left < columns; left += 16)
      for (long j = left; j < std::min<long>(left + 16, columns); ++j)
        for (long i = top; i < std::min<long>(top + 16, rows); ++i) b[j * ldb + i] = a[i * lda + j];
}
