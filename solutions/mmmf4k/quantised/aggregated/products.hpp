// The 49 plane products: 24 pairs, and one that has no partner.
#pragma once

#include "mmmf4k/quantised/aggregated/pairs.hpp"

namespace quantised::aggregated {

// C = A·B by the same micro-kernel, block by block. B has a bias β, so C[i,k] starts as -Σj A[i,j] · β.
template <int Side>
class LoneProduct {
 public:
  void run(int plane) {
    constexpr const Left* no_x = &Pipeline::zero_left;
    constexpr const Right* no_y = &Pipeline::zero_right;
    const Left* a = PairedPlanes::a(plane);
    const Right* b = PairedPlanes::b(plane);
    Product* c = PairedPlanes::c(plane);
    std::memset(&bias_, PairedPlanes::bias(plane), sizeof bias_);

    for (int i = 0; i < m; ++i, a += m, c += m) {
      a_sum_.assign(a, m);
      pipeline_.push<Update::subtract_low>({&a_sum_.low, no_x, &bias_, no_y}, {&start_, &zeros_});
      pipeline_.push<Update::subtract_high>({&a_sum_.high, no_x, &bias_, no_y}, {&start_, &zeros_});
      for (int j = 0; j < m; ++j) {
        for (int k = 0; k < m; ++k) {
          prefetch_share<m>(a + m + j, k);
          prefetch_share<m>(c + m + j, k);
          pipeline_.push<Update::add>({a + j, no_x, b + j * m + k, no_y}, {c + k, j == 0 ? &start_ : c + k});
        }
      }
    }
    pipeline_.finish();
  }

 private:
  static constexpr int m = Side / block_side;

  Pipeline pipeline_;
  Right bias_;
  WideSum<Left> a_sum_;
  Product start_, zeros_ = {};
};

template <int N>
struct Products {
  using Planes = PairedPlanes;

  static void run() {
    static PairProduct<N / 4> pair_product;
    static LoneProduct<N / 4> lone_product;
    for (int pair = 0; pair < pair_count; ++pair) pair_product.run(pair);
    lone_product.run(order.planes[plane_count - 1]);
  }
};

}  // namespace quantised::aggregated
