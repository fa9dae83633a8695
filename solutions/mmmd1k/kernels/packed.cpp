// The product in double precision, packed and blocked for AVX2 and FMA.
#include "common/packed_product.hpp"

void matrix_multiply(int n, const double* a, const double* b, double* c) { packed::multiply(n, a, b, c); }
