// The product of two matrices modulo p: Winograd's form of Strassen, down to leaves of 32 × 32.
//
// A matrix is stored as its four quadrants, one after another, and each of them in the same way. So every sum
// of quadrants is one loop over adjacent memory. Below the last level is a grid of leaves, by rows. Rows go
// in and come out in bands that are one leaf high, so no matrix is ever held in plain order.
#pragma once

#include "common/io/pages.hpp"
#include "common/modular/matrix_leaf.hpp"
#include "common/modular/matrix_sums.hpp"

namespace knob {
constexpr int strassen_levels = 5;  // at most
}

namespace modular {

class MatrixProduct {
 public:
  // A is rows × depth, and B is depth × columns.
  MatrixProduct(int rows, int depth, int columns)
      : rows_(rows),
        depth_(depth),
        columns_(columns),
        levels_(best_levels(rows, depth, columns)),
        a_{grid_side(rows, levels_), grid_side(depth, levels_)},
        b_{a_.columns, grid_side(columns, levels_)},
        c_{a_.rows, b_.columns},
        grid_area_(std::max({a_.area(), b_.area(), c_.area()})),
        memory_(3 * area(levels_)),
        band_(leaf_side * std::size_t(std::max(depth, columns) + leaf_side)) {}

  // read(values, count) must give the next entries of A, by rows, and then those of B. Each is below p.
  template <class Read>
  void read_factors(Read read) {
    read_leaves(matrix(0), a_, rows_, depth_, read, pack_leaf_of_a);
    change_basis<Factor::a>(matrix(0), area(levels_), levels_);
    read_leaves(matrix(1), b_, depth_, columns_, read, pack_leaf_of_b);
    change_basis<Factor::b>(matrix(1), area(levels_), levels_);
  }

  // Calls write(row) for each row of the product, in order. That uses up the factors.
  template <class Write>
  void write_product(Write write) {
    const Residue* const c = multiply_in_place(matrix(0), matrix(1), matrix(2));
    const std::size_t stride = io::round_up(columns_, leaf_side);
    for (int top = 0; top < rows_; top += leaf_side) {
      for (int left = 0; left < columns_; left += leaf_side)
        unpack_leaf_of_c(c + leaf_at(c_, top, left), band_.data() + left, stride);
      for (int row = 0; row < std::min(rows_ - top, leaf_side); ++row) write(band_.data() + row * stride);
    }
  }

 private:
  struct Grid {
    int rows, columns;  // of leaves
    std::size_t area() const { return std::size_t(rows) * columns * leaf_area; }
  };

  static int grid_side(int side, int levels) { return (side - 1) / (leaf_side << levels) + 1; }

  // Each level saves an eighth of the leaves, but may pad the sides further.
  static int best_levels(int rows, int depth, int columns) {
    int best = 0;
    double least = HUGE_VAL, products = 1;
    for (int levels = 0; levels <= knob::strassen_levels; ++levels, products *= 7) {
      const double leaves =
          products * grid_side(rows, levels) * grid_side(depth, levels) * grid_side(columns, levels);
      if (leaves < least) best = levels, least = leaves;
    }
    return best;
  }

  // A, B and C all get the room of the largest, so that any quadrant can take the place of any other.
  std::size_t area(int levels) const { return grid_area_ << 2 * levels; }
  Residue* matrix(int index) const { return memory_.data() + index * area(levels_); }

  // Moves bit i to bit 2i. A grid's number has the bits of its row and its column in turn.
  static std::size_t spread_bits(unsigned x) { return _pdep_u32(x, 0x5555'5555); }

  // Where the leaf with this entry starts.
  std::size_t leaf_at(Grid grid, int row, int column) const {
    const int i = row / leaf_side, j = column / leaf_side;
    const std::size_t grids_before = 2 * spread_bits(i / grid.rows) + spread_bits(j / grid.columns);
    const std::size_t leaves_before = i % grid.rows * grid.columns + j % grid.columns;
    return grids_before * grid_area_ + leaves_before * leaf_area;
  }

  // Rows past the last are zeros. Columns past the last hold other entries, which in A meet those zeros of B,
  // and in B reach no column of the product.
  template <class Read, class Pack>
  void read_leaves(Residue* matrix, Grid grid, int rows, int columns, Read& read, Pack pack) {
    Residue* const band = band_.data();
    const std::size_t stride = columns;
    for (int top = 0; top < rows; top += leaf_side) {
      const std::size_t count = std::min(rows - top, leaf_side) * stride;
      read(band, count);
      std::fill(band + count, band + leaf_side * stride + leaf_side, 0);
      for (int left = 0; left < columns; left += leaf_side)
        pack(band + left, stride, matrix + leaf_at(grid, top, left));
    }
  }

  void multiply_grids(const Residue* a, const Residue* b, Residue* c) const {
    for (int i = 0; i < c_.rows; ++i, a += a_.columns * leaf_area) {
      for (int j = 0; j < c_.columns; ++j, c += leaf_area) {
        multiply_leaf<false>(a, b + j * leaf_area, c);
        for (int k = 1; k < a_.columns; ++k)
          multiply_leaf<true>(a + k * leaf_area, b + (k * b_.columns + j) * leaf_area, c);
      }
    }
  }

  // Each product waits in a quadrant of c, or in a temporary that its factors have left. `spare` has the area
  // of a matrix: three temporary quadrants, and a fourth for the levels below.
  void multiply(int levels, const Residue* a, const Residue* b, Residue* c, Residue* spare) const {
    if (levels == 0) {
      multiply_grids(a, b, c);
      return;
    }
    const std::size_t size = area(levels - 1);
    const auto [a11, a12, s2, a22] = quadrants(a, size);
    const auto [b11, t2, b21, b22] = quadrants(b, size);
    const auto [c11, c12, c21, c22] = quadrants(c, size);
    const auto [s, t, u, rest] = quadrants(spare, size);
    const auto product_in = [&, below = rest](Residue* z, const Residue* x, const Residue* y) {
      multiply(levels - 1, x, y, z, below);
      return z;
    };
    SevenProducts products;
    products.p7 = product_in(c21, subtract(a22, s2, s, size), subtract(t2, b11, t, size));
    products.p5 = product_in(c22, add(s2, a11, s, size), subtract(b22, t2, t, size));
    products.p6 = product_in(c12, s2, t2);
    products.p3 = product_in(u, subtract(a12, s2, s, size), b22);
    products.p4 = product_in(s, a22, subtract(t2, b21, t, size));
    products.p2 = product_in(t, a12, b21);
    products.p1 = product_in(c11, a11, b11);
    gather(products, c, size);
  }

  // The first level may overwrite the factors, which saves a quarter of the memory. Returns the product.
  const Residue* multiply_in_place(Residue* a, Residue* b, Residue* spare) const {
    if (levels_ == 0) {
      multiply_grids(a, b, spare);
      return spare;
    }
    const std::size_t size = area(levels_ - 1);
    const auto [a11, a12, s2, a22] = quadrants(a, size);
    const auto [b11, t2, b21, b22] = quadrants(b, size);
    const auto [s, t, u, rest] = quadrants(spare, size);
    const auto product_in = [&, below = rest](Residue* z, const Residue* x, const Residue* y) {
      multiply(levels_ - 1, x, y, z, below);
      return z;
    };
    SevenProducts products;
    products.p1 = product_in(s, a11, b11);
    products.p2 = product_in(t, a12, b21);
    products.p4 = product_in(u, a22, subtract(t2, b21, b21, size));
    products.p3 = product_in(b21, subtract(a12, s2, a12, size), b22);
    products.p7 = product_in(a12, subtract(a22, s2, a22, size), subtract(t2, b11, b11, size));
    products.p5 = product_in(a22, add(s2, a11, a11, size), subtract(b22, t2, b22, size));
    products.p6 = product_in(a11, s2, t2);
    gather(products, a, size);
    return a;
  }

  int rows_, depth_, columns_, levels_;
  Grid a_, b_, c_;
  std::size_t grid_area_;
  io::Pages<Residue> memory_;  // A, B and as much again
  io::Pages<Residue> band_;    // rows in plain order
};

}  // namespace modular
