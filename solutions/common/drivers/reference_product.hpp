// The reference for square matrix products, in double precision. A problem that uses it links OpenBLAS.
#pragma once

#include <cstddef>
#include <vector>

// Declared here because the judge's compiler, which also reads a driver, has no cblas.h.
extern "C" void cblas_dgemm(int order, int transpose_a, int transpose_b, int m, int n, int k, double alpha,
                            const double* a, int lda, const double* b, int ldb, double beta, double* c,
                            int ldc);

template <class T>
void reference_product(int n, const T* a, const T* b, double* c) {
  constexpr int row_major = 101, as_it_is = 111;
  const std::vector<double> wide_a(a, a + std::size_t{1} * n * n), wide_b(b, b + std::size_t{1} * n * n);
  cblas_dgemm(row_major, as_it_is, as_it_is, n, n, n, 1, wide_a.data(), n, wide_b.data(), n, 0, c, n);
}
