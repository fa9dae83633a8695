// The product of two matrices modulo p: Winograd's form of Strassen, down to leaves of 32 × 32.
//
// A matrix is stored as its four quadrants, one after another, and each of them in the same way. So every sum
// of quadrants is one loop over adjacent memory, and the leaves need no packing. Below the last level is a
// grid of leaves, by rows. Rows go in and come out one at a time, so no matrix is ever held in plain order.
//
// Before the product, one quadrant of each factor is replaced by a sum of three, at every level. Each factor
// of the seven products is then a quadrant or one sum of two, so a level takes six sums in place of eight.
// This is the alternative basis of Karstadt and Schwartz.
#pragma once

#include "common/io/pages.hpp"
#include "common/modular/matrix_leaf.hpp"

namespace knob {
constexpr int strassen_levels = 5;  // at most
}

namespace modular {

class MatrixProduct {
 public:
  // A is rows × depth, and B is depth × columns.
  MatrixProduct(int rows, int depth, int columns)
      : levels_(best_levels(rows, depth, columns)),
        a_{grid_side(rows, levels_), grid_side(depth, levels_)},
        b_{a_.columns, grid_side(columns, levels_)},
        c_{a_.rows, b_.columns},
        memory_(a_.area(levels_) + b_.area(levels_) + c_.area(levels_) + 4 * temporary_area(levels_)) {}

  // A row has residues below p, starts a multiple of 32 bytes, and is padded with zeros to whole vectors.
  void set_row_of_a(int row, const Residue* values, int count) {
    for_vectors(a(), a_, row, count,
                [&](Residue* place, int column) { store(place, centre(load(values + column))); });
  }

  void set_row_of_b(int row, const Residue* values, int count) {
    for_vectors(b(), b_, row, count, [&](Residue* place, int column) {
      store_paired(place, row % 2 == 1, centre(load(values + column)));
    });
  }

  // Call it once, after all rows are set.
  void multiply() {
    change_basis<true>(a(), a_, levels_);
    change_basis<false>(b(), b_, levels_);
    multiply(levels_, a(), b(), c(), c() + c_.area(levels_));
  }

  void get_row_of_product(int row, Residue* values, int count) const {
    const Words scale = splat(as_factor(word));
    for_vectors(c(), c_, row, count, [&](const Residue* place, int column) {
      store(values + column, lift<p>(reduce(load_operand(place) * scale)));
    });
  }

 private:
  struct Grid {
    int rows, columns;  // of leaves
    std::size_t area(int levels) const { return std::size_t(rows) * columns * leaf_area << 2 * levels; }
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

  // A level has three temporary quadrants, and all levels below it need less than a fourth.
  std::size_t temporary_area(int levels) const {
    return std::max({a_.area(levels), b_.area(levels), c_.area(levels)}) / 4;
  }

  Residue* a() const { return memory_.data(); }
  Residue* b() const { return a() + a_.area(levels_); }
  Residue* c() const { return b() + b_.area(levels_); }

  // Moves bit i to bit 2i. A quadrant's number has the bits of its row and its column in turn.
  static std::size_t spread_bits(unsigned x) { return _pdep_u32(x, 0x5555'5555); }

  template <class Visit>
  static INLINE void for_vectors(Residue* matrix, Grid grid, int row, int count, Visit visit) {
    const int grid_height = grid.rows * leaf_side, inner_row = row % grid_height;
    matrix += 2 * spread_bits(row / grid_height) * grid.area(0);
    matrix += inner_row / leaf_side * grid.columns * leaf_area + inner_row % leaf_side * leaf_side;
    for (int column = 0, grid_column = 0; column < count; ++grid_column) {
      Residue* place = matrix + spread_bits(grid_column) * grid.area(0);
      for (int leaf = 0; leaf < grid.columns; ++leaf, place += leaf_area) {
        avx2::prefetch<leaf_side * sizeof(Residue)>(place + 2 * leaf_side);  // for a later row
        for (int i = 0; i < leaf_side && column < count; i += 8, column += 8) visit(place + i, column);
      }
    }
  }

  // Sets z to x + Sign·y. Each array has a pointer of its own, since a shared index would cost issue slots.
  template <int Sign>
  __attribute__((noinline)) static void combine(const Residue* x, const Residue* y, Residue* z,
                                                std::size_t area) {
    constexpr int step = 64;
    for (const Residue* end = x + area; x != end; x += step, y += step, z += step) {
      asm("" : "+r"(x), "+r"(y), "+r"(z));
      UNROLLED for (int i = 0; i < step; i += 8)
          store(z + i, centre(load(x + i) + Residue(Sign) * load(y + i)));
    }
  }
  static constexpr auto add = combine<1>, subtract = combine<-1>;

  // a21 becomes a21 + a22 - a11, and b12 becomes b22 - b12 + b11.
  template <bool IsA>
  static void change_basis(Residue* matrix, Grid grid, int levels) {
    if (levels == 0) return;
    const std::size_t area = grid.area(levels - 1);
    Residue* const changed = matrix + (IsA ? 2 : 1) * area;
    _Pragma("GCC unroll 4") for (std::size_t i = 0; i < area; i += 8) {
      const Words difference =
          IsA ? load(changed + i) - load(matrix + i) : load(matrix + i) - load(changed + i);
      store(changed + i, centre(shrink(difference + load(matrix + 3 * area + i))));
    }
    for (int quadrant = 0; quadrant < 4; ++quadrant)
      change_basis<IsA>(matrix + quadrant * area, grid, levels - 1);
  }

  static INLINE Words sum(Words x, Words y) { return lower<2 * p>(x + y); }  // of entries of C

  void multiply_grids(const Residue* a, const Residue* b, Residue* c) const {
    for (int i = 0; i < c_.rows; ++i, a += a_.columns * leaf_area) {
      for (int j = 0; j < c_.columns; ++j, c += leaf_area) {
        multiply_leaf<false>(a, b + j * leaf_area, c);
        for (int k = 1; k < a_.columns; ++k)
          multiply_leaf<true>(a + k * leaf_area, b + (k * b_.columns + j) * leaf_area, c);
      }
    }
  }

  // The seven products, and the sums s2 and t2 of the new basis, are named as in Boyer, Dumas, Pernet and
  // Zhou. Each waits in a quadrant of c or in a temporary that its factors have left, so that one pass
  // combines them all.
  void multiply(int levels, const Residue* a, const Residue* b, Residue* c, Residue* spare) const {
    if (levels == 0) {
      multiply_grids(a, b, c);
      return;
    }
    const std::size_t a_area = a_.area(levels - 1), b_area = b_.area(levels - 1),
                      c_area = c_.area(levels - 1);
    const Residue *a11 = a, *a12 = a11 + a_area, *s2 = a12 + a_area, *a22 = s2 + a_area;
    const Residue *b11 = b, *t2 = b11 + b_area, *b21 = t2 + b_area, *b22 = b21 + b_area;
    Residue *c11 = c, *c12 = c11 + c_area, *c21 = c12 + c_area, *c22 = c21 + c_area;
    const std::size_t temporary = temporary_area(levels);
    Residue *s = spare, *t = s + temporary, *p3 = t + temporary;
    Residue *p1 = c11, *p2 = t, *p4 = s, *p5 = c22, *p6 = c12, *p7 = c21;
    const auto recurse = [&](const Residue* x, const Residue* y, Residue* z) {
      multiply(levels - 1, x, y, z, p3 + temporary);
    };

    subtract(a22, s2, s, a_area);
    subtract(t2, b11, t, b_area);
    recurse(s, t, p7);
    add(s2, a11, s, a_area);
    subtract(b22, t2, t, b_area);
    recurse(s, t, p5);
    recurse(s2, t2, p6);
    subtract(a12, s2, s, a_area);
    recurse(s, b22, p3);
    subtract(t2, b21, t, b_area);
    recurse(a22, t, p4);
    recurse(a12, b21, p2);
    recurse(a11, b11, p1);

    for (std::size_t i = 0; i < c_area; i += 8) {
      const Words first = load(p1 + i), fifth = load(p5 + i);
      const Words shared = sum(first, load(p6 + i)), bottom = sum(shared, load(p7 + i));
      store(c11 + i, sum(first, load(p2 + i)));
      store(c12 + i, sum(sum(shared, fifth), load(p3 + i)));
      store(c21 + i, lift<2 * p>(bottom - load(p4 + i)));
      store(c22 + i, sum(bottom, fifth));
    }
  }

  int levels_;
  Grid a_, b_, c_;
  io::Pages<Residue> memory_;  // A and B, centred; C / 2^32 in [0, 2p), swapped; the temporaries
};

}  // namespace modular
