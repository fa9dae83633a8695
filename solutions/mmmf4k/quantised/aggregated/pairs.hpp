// Two plane products, C = A·B and Z = X·Y, for little more than the price of one: Victor Pan's trilinear
// aggregation. All six matrices are m × m blocks, and one block product serves both results:
//
//     P[i,j,k] = (A[i,j] + X[j,k]) · (B[j,k] + Y[k,i])
//
//     C[i,k] = Σj P[i,j,k]  -  (Σj A[i,j] + Σj X[j,k]) · Y[k,i]  -  Σj X[j,k] · B[j,k]
//     Z[j,i] = Σk P[i,j,k]  -  A[i,j] · (Σk B[j,k] + Σk Y[k,i])  -  Σk X[j,k] · B[j,k]
//
// The middle terms are the wide corrections: their sums outgrow a byte, and are multiplied digit by digit.
// The last terms are the shared corrections, which are the same for every i.
//
// Right operands must be unsigned, so B and Y come with a bias each. Where one of them stands alone in a
// factor it gets the other's too, β in all. Then Z comes out right, and C short by Σj X[j,k] · β, which the
// shared correction makes good.
//
// The loops run over i, j and k, in that order. A slab is the work for one i.
#pragma once

#include "mmmf4k/quantised/aggregated/pipeline.hpp"
#include "mmmf4k/quantised/aggregated/planes.hpp"

namespace quantised::aggregated {

// Too large for a stack.
template <int Side>
class PairProduct {
 public:
  // Multiplies the planes at positions 2 · pair and 2 · pair + 1 of the order.
  void run(int pair) {
    const int first = order.planes[2 * pair], second = order.planes[2 * pair + 1];
    a_ = PairedPlanes::a(first), b_ = PairedPlanes::b(first), c_ = PairedPlanes::c(first);
    x_ = PairedPlanes::a(second), y_ = PairedPlanes::b(second), z_ = PairedPlanes::c(second);
    std::memset(&b_bias_, PairedPlanes::bias(first), sizeof(Right));
    std::memset(&y_bias_, PairedPlanes::bias(second), sizeof(Right));

    find_shared_corrections();
    for (int i = 0; i < m; ++i) {
      a_sum_.assign(a(i, 0), m);
      y_sum_.assign(y(0, i), m);
      start_row_of_c(i);
      for (int j = 0; j < m; ++j) aggregate(i, j);
    }
    pipeline_.finish();
  }

 private:
  static constexpr int m = Side / block_side;
  static constexpr const Left* zero = &Pipeline::zero_left;

  const Left* a(int i, int j) const { return a_ + i * m + j; }
  const Left* x(int j, int k) const { return x_ + j * m + k; }
  const Right* b(int j, int k) const { return b_ + j * m + k; }
  const Right* y(int k, int i) const { return y_ + i * m + k; }
  Product* c(int i, int k) const { return c_ + i * m + k; }
  Product* z(int j, int i) const { return z_ + j * m + i; }

  // Leaves them negated, ready to start the results.
  void find_shared_corrections() {
    std::memset(shared_for_c_, 0, sizeof shared_for_c_);
    std::memset(shared_for_z_, 0, sizeof shared_for_z_);
    for (int j = 0; j < m; ++j) {
      for (int k = 0; k < m; ++k) {
        prefetch_for_slab(0, j, k);
        pipeline_.push<Update::add_to_both>({zero, x(j, k), b(j, k), &y_bias_},
                                            {shared_for_c_ + k, shared_for_z_ + j});
      }
      b_sums_[j].assign(b(j, 0), m);
    }
    for (int k = 0; k < m; ++k) {
      WideSum<Left>& x_sum = x_sums_[k];
      x_sum.assign(x(0, k), m, m);
      const Targets shared = {shared_for_c_ + k, shared_for_c_ + k};
      pipeline_.push<Update::subtract_low>({zero, &x_sum.low, &b_bias_, &y_bias_}, shared);
      pipeline_.push<Update::subtract_high>({zero, &x_sum.high, &b_bias_, &y_bias_}, shared);
    }
    pipeline_.finish();
    for (int n = 0; n < m; ++n) negate(shared_for_c_[n]), negate(shared_for_z_[n]);
  }

  static void negate(Product& block) {
    for (auto& strip : block.vectors) {
      for (__m256i& sums : strip) sums = __m256i(-Shorts(sums));
    }
  }

  // Sets every C[i,k] to its corrections.
  void start_row_of_c(int i) {
    for (int k = 0; k < m; ++k) {
      const Targets targets = {c(i, k), shared_for_c_ + k};
      pipeline_.push<Update::subtract_low>({&a_sum_.low, &x_sums_[k].low, &b_bias_, y(k, i)}, targets);
      pipeline_.push<Update::subtract_high>({&a_sum_.high, &x_sums_[k].high, &b_bias_, y(k, i)}, targets);
    }
  }

  // Sets Z[j,i] to its corrections. Then adds P[i,j,k] to it and to C[i,k], for every k.
  __attribute__((noinline)) void aggregate(int i, int j) {
    const Targets targets = {z(j, i), shared_for_z_ + j};
    pipeline_.push<Update::subtract_low>({a(i, j), zero, &b_sums_[j].low, &y_sum_.low}, targets);
    pipeline_.push<Update::subtract_high>({a(i, j), zero, &b_sums_[j].high, &y_sum_.high}, targets);
    const Product* next_z = j + 1 < m ? z(j + 1, i) : z(0, i + 1);
    for (int k = 0; k < m; ++k) {
      prefetch_for_slab(i + 1, j, k);
      prefetch_share<m>(next_z, k);
      pipeline_.push<Update::add_to_both>({a(i, j), x(j, k), b(j, k), y(k, i)}, {c(i, k), z(j, i)});
    }
  }

  // One of m shares of A[i,n], Y[n,i] and C[i,n].
  INLINE void prefetch_for_slab(int i, int n, int share) const {
    if (i == m) return;
    prefetch_share<m>(a(i, n), share);
    prefetch_share<m>(y(n, i), share);
    prefetch_share<m>(c(i, n), share);
  }

  Pipeline pipeline_;
  const Left *a_, *x_;
  const Right *b_, *y_;
  Product *c_, *z_;
  Right b_bias_, y_bias_;

  // For the whole pair.
  WideSum<Left> x_sums_[m];   // by k
  WideSum<Right> b_sums_[m];  // by j
  Product shared_for_c_[m], shared_for_z_[m];

  // For this slab.
  WideSum<Left> a_sum_;
  WideSum<Right> y_sum_;
};

}  // namespace quantised::aggregated
