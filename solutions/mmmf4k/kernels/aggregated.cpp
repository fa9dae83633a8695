// Strassen modulo 2^16, with Pan's aggregation in place of the third level. The 49 plane products are done in
// pairs, each for 1.16 times the multiplications of one product.
#include "mmmf4k/quantised/aggregated/products.hpp"
#include "mmmf4k/quantised/product.hpp"

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  quantised::multiply<quantised::aggregated::Products>(n, a, b, c);
}
