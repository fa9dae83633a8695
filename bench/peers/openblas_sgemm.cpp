// cblas.h would clash with the driver's declaration of cblas_dgemm.
extern "C" void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                            float*, int);

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  constexpr int row_major = 101, as_it_is = 111;
  cblas_sgemm(row_major, as_it_is, as_it_is, n, n, n, 1, a, n, b, n, 0, c, n);
}
