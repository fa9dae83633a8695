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
// Left operands must be unsigned, so A and X are packed with a bias each. Where one of them stands alone in a
// factor it gets the other's too, β in all. Then C comes out right, and Z short by β · Σk B[j,k], which the
// shared correction makes good.
//
// The loops run over i, j and k, in that order. A slab is the work for one i. Z[j,i] and A[i,j] stay in L1,
// the slab's 96 KB of C and Y stay in L2, and X and B stream from L3.
#pragma once

#include "mmmf4k/quantised/aggregated/pipeline.hpp"

namespace quantised::aggregated {

// Needs static storage: it is large, and must start as zeros.
template <int Side>
class PairProduct {
 public:
  // Multiplies the planes at positions 2 · pair and 2 · pair + 1 of the order. Destroys X and B.
  void run(int pair) {
    const int first = order.planes[2 * pair], second = order.planes[2 * pair + 1];
    a_ = PairedPlanes::a(first), b_ = PairedPlanes::b(first), c_ = PairedPlanes::product(first);
    x_ = PairedPlanes::a(second), y_ = PairedPlanes::b(second), z_ = PairedPlanes::product(second);
    a_bias_ = -lowest * plane_terms(first, &Rule::a);
    x_bias_ = -lowest * plane_terms(second, &Rule::a);
    std::memset(&only_a_bias_, a_bias_, sizeof(Left));
    std::memset(&only_x_bias_, x_bias_, sizeof(Left));

    find_shared_corrections();
    for (int i = 0; i < m; ++i) {
      a_sum_.assign(slabs_[i % 2].a, m);
      y_sum_.assign(slabs_[i % 2].y, m);
      start_row_of_c(i);
      for (int j = 0; j < m; ++j) {
        if (i + 1 < m) pack_for_slab(i + 1, j);
        aggregate(i, j);
      }
    }
    pipeline_.finish();
  }

 private:
  static constexpr int m = Side / block_side;
  static constexpr int band_bytes = block_side * Side;  // a row of blocks in a plane of operands

  static const Byte* left_block(const Byte* plane, int row, int column) {
    return plane + row * band_bytes + column * block_side;
  }
  static const Byte* right_block(const Byte* plane, int row, int column) {
    return plane + row * band_bytes + column * block_side * terms_per_step;
  }
  static Sum* product_block(Sum* plane, int row, int column) {
    return plane + (row * pitch + column) * block_side;
  }

  // X and B are packed in place: each band overwrites the one before it, which is still in the cache.
  Left* packed_x(int j) const { return reinterpret_cast<Left*>(x_ + (j - 1) * band_bytes); }
  Right* packed_b(int j) const { return reinterpret_cast<Right*>(b_ + (j - 1) * band_bytes); }

  Sum* shared_for_c(int k) { return product_block(shared_, 0, k); }
  Sum* shared_for_z(int j) { return product_block(shared_, 1, j); }

  // Leaves them negated, ready to start the results. Packs X, B and the first slab on the way.
  void find_shared_corrections() {
    constexpr int two_bands = 2 * m;  // from a packed block to the band that is packed next
    std::memset(shared_, 0, sizeof shared_);
    for (int j = 0; j < m; ++j) {
      Left* x = packed_x(j);
      Right* b = packed_b(j);
      for (int k = 0; k < m; ++k) {
        prefetch_for_slab(0, j, k);
        pack<Side>(left_block(x_, j, k), x_bias_, x[k]);
        pack<Side>(right_block(b_, j, k), b[k]);
        pipeline_.push<Update::add_to_both, two_bands>({&only_a_bias_, x + k, b + k, &zero_},
                                                       {shared_for_c(k), shared_for_z(j)});
      }
      pack_for_slab(0, j);

      WideSum<Right>& b_sum = b_sums_[j];
      b_sum.assign(b, m);
      const Targets z = {shared_for_z(j), shared_for_z(j)};
      pipeline_.push<Update::subtract_low>({&only_a_bias_, &only_x_bias_, &b_sum.low, &zero_}, z);
      pipeline_.push<Update::subtract_high>({&only_a_bias_, &only_x_bias_, &b_sum.high, &zero_}, z);
    }
    pipeline_.finish();

    for (int k = 0; k < m; ++k) x_sums_[k].assign(packed_x(0) + k, m, m);
    for (Sum* at = shared_; at != std::end(shared_); at += sum_lanes) store(at, __m256i(-Shorts(load(at))));
  }

  // Packs A[i,n] and Y[n,i].
  void pack_for_slab(int i, int n) {
    Slab& slab = slabs_[i % 2];
    pack<Side>(left_block(a_, i, n), a_bias_, slab.a[n]);
    pack<Side>(right_block(y_, n, i), slab.y[n]);
  }

  // Sets every C[i,k] to its corrections.
  void start_row_of_c(int i) {
    const Right* y = slabs_[i % 2].y;
    for (int k = 0; k < m; ++k) {
      const WideSum<Left>* x_sum = x_sums_ + k;
      const Targets c = {product_block(c_, i, k), shared_for_c(k)};
      pipeline_.push<Update::subtract_low>({&a_sum_.low, &x_sum->low, &zero_, y + k}, c);
      pipeline_.push<Update::subtract_high>({&a_sum_.high, &x_sum->high, &zero_, y + k}, c);
    }
  }

  // Sets Z[j,i] to its corrections. Then adds P[i,j,k] to it and to C[i,k], for every k.
  __attribute__((noinline)) void aggregate(int i, int j) {
    const Left *a = slabs_[i % 2].a + j, *x = packed_x(j);
    const Right *y = slabs_[i % 2].y, *b = packed_b(j);
    const WideSum<Right>* b_sum = b_sums_ + j;
    Sum *c = product_block(c_, i, 0), *z = product_block(z_, j, i);

    pipeline_.push<Update::subtract_low>({a, &only_x_bias_, &b_sum->low, &y_sum_.low}, {z, shared_for_z(j)});
    pipeline_.push<Update::subtract_high>({a, &only_x_bias_, &b_sum->high, &y_sum_.high}, {z, z});
    for (int k = 0; k < m; ++k) {
      prefetch_for_slab(i + 1, j + 1, k);
      prefetch_product_block(product_block(z, 1, 0), k);
      pipeline_.push<Update::add_to_both>({a, x + k, b + k, y + k}, {c + k * block_side, z});
    }
  }

  // What must come from memory is asked for a few lines at a time, since a burst would stall the core. These
  // functions prefetch one of m shares. Here it is of A[i,n], Y[n,i] and C[i,n].
  INLINE void prefetch_for_slab(int i, int n, int share) const {
    prefetch_rows<block_side, block_side, Side>(left_block(a_, i, n), share);
    prefetch_rows<steps, block_side * terms_per_step, Side * terms_per_step>(right_block(y_, n, i), share);
    prefetch_product_block(product_block(c_, i, n), share);
  }

  static INLINE void prefetch_product_block(const Sum* corner, int share) {
    prefetch_rows<block_side, block_side * sizeof(Sum), pitch * sizeof(Sum)>(corner, share);
  }

  template <int Rows, int RowBytes, int PitchBytes>
  static INLINE void prefetch_rows(const void* corner, int share) {
    constexpr int rows_per_share = (Rows + m - 1) / m;
    for (int n = 0; n < rows_per_share; ++n) {
      const long row = share * rows_per_share + n;
      if (row < Rows) avx2::prefetch<RowBytes>(static_cast<const Byte*>(corner) + row * PitchBytes);
    }
  }

  Pipeline pipeline_;
  Byte *a_, *b_, *x_, *y_;
  Sum *c_, *z_;
  int a_bias_, x_bias_;
  Left only_a_bias_, only_x_bias_;
  Right zero_;

  // For the whole pair.
  WideSum<Left> x_sums_[m];                                 // by k
  WideSum<Right> b_sums_[m];                                // by j
  alignas(line_bytes) Sum shared_[2 * block_side * pitch];  // two rows of blocks

  // For this slab, and for the next.
  struct Slab {
    Left a[m];
    Right y[m];
  } slabs_[2];
  WideSum<Left> a_sum_;
  WideSum<Right> y_sum_;
};

}  // namespace quantised::aggregated
