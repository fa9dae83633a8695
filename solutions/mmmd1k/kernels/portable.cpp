// Row by row, so that the inner loop runs along both b and c, which starts as zeros.
void matrix_multiply(int n, const double* a, const double* b, double* c) {
  for (long i = 0; i < n; ++i)
    for (long k = 0; k < n; ++k) {
      const double factor = a[i * n + k];
      for (long j = 0; j < n; ++j) c[i * n + j] += factor * b[k * n + j];
    }
}
