// The product in single precision, packed and blocked for AVX2 and FMA.
#include "common/packed_product.hpp"

void matrix_multiply(int n, const float* a, const float* b, float* c) { packed::multiply(n, a, b, c); }
