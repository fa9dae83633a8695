// Which of the 49 plane products are aggregated with each other, and where they live.
#pragma once

#include "mmmf4k/quantised/aggregated/blocks.hpp"

namespace quantised::aggregated {

constexpr int pair_count = plane_count / 2;
static_assert(knob::levels <= 42, "a sum of six values must fit a byte");

// The planes in the order of work: 24 pairs, and then the one that is left over.
struct Order {
  int planes[plane_count] = {};
  int positions[plane_count] = {};  // the inverse

  // An entry of a plane is a sum of 1, 2 or 4 inputs. A pair's operands are added, so the planes of many
  // terms go with those of few, and no sum has more than six.
  constexpr Order() {
    for (int& position : positions) position = unplaced;
    for (int pair = 0; pair < 8; ++pair) append(4, 4), append(2, 2);
    for (int pair = 0; pair < 12; ++pair) append(4, 2), append(2, 4);
    for (int pair = 0; pair < 4; ++pair) append(4, 1), append(1, 4);
    append(4, 4);
  }

 private:
  static constexpr int unplaced = -1;

  constexpr void append(int a_terms, int b_terms) {
    int p = 0;
    while (positions[p] != unplaced || plane_terms(p, &Rule::a) != a_terms ||
           plane_terms(p, &Rule::b) != b_terms)
      ++p;
    planes[count_] = p;
    positions[p] = count_++;
  }

  int count_ = 0;
};
constexpr Order order;

// A plane is its blocks, row by row. Only a pair's second right operand, Y, lies column by column, as the
// loops read it.
//
// A pair's products overwrite the operands of the pair before it, which are finished with.
class PairedPlanes {
 public:
  using Sum = std::uint16_t;

  static Left* a(int p) {
    const int heir = order.positions[p] + 2;
    return reinterpret_cast<Left*>(slots[heir < plane_count ? order.planes[heir] : heir]);
  }
  static Right* b(int p) { return reinterpret_cast<Right*>(a(p) + plane_blocks); }
  static Product* c(int p) { return reinterpret_cast<Product*>(slots[p]); }

  // What b(p) has added to it, to be unsigned. It is the least that will do, since products can saturate.
  static constexpr int bias(int p) {
    const int subtracted = subtracted_terms(p, &Rule::b), added = plane_terms(p, &Rule::b) - subtracted;
    return subtracted * highest - added * lowest;
  }

  template <int Side>
  struct PiecesOfA {
    static constexpr int rows = block_side, columns = line_bytes;
    static constexpr int bias(int /*p*/) { return 0; }

    static INLINE void arrange(const Byte* corner, int pitch, Byte* piece) {
      for (int n = 0; n < columns / block_side; ++n) {
        pack(corner + n * block_side, pitch, reinterpret_cast<Left*>(piece)[n]);
      }
    }
    static void* place(int p, int row, int column) { return a(p) + block_number(Side, row, column); }
  };

  template <int Side>
  struct PiecesOfB {
    static constexpr int rows = block_side, columns = block_side;
    static constexpr int bias(int p) { return PairedPlanes::bias(p); }

    static INLINE void arrange(const Byte* corner, int pitch, Byte* piece) {
      pack(corner, pitch, *reinterpret_cast<Right*>(piece));
    }
    static void* place(int p, int row, int column) {
      if (order.positions[p] % 2 == 1) std::swap(row, column);
      return b(p) + block_number(Side, row, column);
    }
  };

  // The same strip of four blocks. Whole blocks would leave C's rows in runs too short to write fast.
  template <int Side>
  struct PiecesOfC {
    static constexpr int rows = strip_rows, columns = 4 * block_side;
    static constexpr int run_sums = rows * block_side, run_pitch = sizeof(Product) / sizeof(Sum);

    static const Sum* place(int p, int row, int column) {
      const Product& block = c(p)[block_number(Side, row, column)];
      return reinterpret_cast<const Sum*>(block.vectors[row % block_side / strip_rows]);
    }
    static INLINE __m256i widen(const Sum* piece, unsigned row, unsigned column) {
      const auto* vectors = reinterpret_cast<const __m256i*>(piece);
      return unweave(vectors[column / group_columns * strip_pairs + row / 2], row);
    }
  };

 private:
  static constexpr int block_number(int side, int row, int column) {
    return row / block_side * (side / block_side) + column / block_side;
  }

  static constexpr int plane_blocks = largest_side * largest_side / sizeof(Left);
  static_assert(sizeof(Product) == sizeof(Left) + sizeof(Right), "a slot holds a product or its operands");
  alignas(4096) static inline Byte slots[plane_count + 2][plane_blocks * sizeof(Product) + plane_stagger];
};

}  // namespace quantised::aggregated
