#include <cblas.h>

void transpose(int rows, int columns, const float* a, int lda, float* b, int ldb) {
  cblas_somatcopy(CblasRowMajor, CblasTrans, rows, columns, 1, a, lda, b, ldb);
}
