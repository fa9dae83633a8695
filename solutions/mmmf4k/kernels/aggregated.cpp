// Strassen modulo 2^16, with Pan's aggregation in place of the third level. The 49 plane products are done in
// pairs, each for 1.16 times the multiplications of one product.
#include "mmmf4k/quantised/aggregated/pairs.hpp"
#include "mmmf4k/quantised/leaves.hpp"
#include "mmmf4k/quantised/product.hpp"
#include "mmmf4k/quantised/tile16.hpp"

namespace quantised::aggregated {

template <int N>
struct Products {
  using Planes = PairedPlanes;

  static void run() {
    static PairProduct<N / 4> pair_product;
    for (int pair = 0; pair < pair_count; ++pair) pair_product.run(pair);
    Leaves<N, ChosenTile16, Planes>::run(order.planes[plane_count - 1], 1);  // the one without a partner
  }
};

}  // namespace quantised::aggregated

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  quantised::multiply<quantised::aggregated::Products>(n, a, b, c);
}
