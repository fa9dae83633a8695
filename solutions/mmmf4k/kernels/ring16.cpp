// Strassen modulo 2^16. The identities hold in any ring, so sums may wrap freely: only the final value must
// fit, and the audit repairs the rare row where one does not.
#include "mmmf4k/quantised/leaves.hpp"
#include "mmmf4k/quantised/product.hpp"
#include "mmmf4k/quantised/tile16.hpp"

template <int N>
using Products = quantised::Leaves<N, quantised::ChosenTile16>;

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  quantised::multiply<Products>(n, a, b, c);
}
