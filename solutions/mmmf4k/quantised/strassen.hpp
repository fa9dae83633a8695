// Where the operands and products of the two outer levels live.
#pragma once

#include "common/strassen_rules.hpp"
#include "mmmf4k/quantised/levels.hpp"

namespace quantised {

using strassen::Pair, strassen::Rule, strassen::rules;

INLINE __m256i signed_sum(const void* first, const void* second, __m256i signs) {
  return _mm256_add_epi8(load(first), _mm256_sign_epi8(load(second), signs));
}

// Past the cache, which saves reading the line first.
INLINE void stream(void* to, __m256i v) { _mm256_stream_si256(static_cast<__m256i*>(to), v); }

// A vector of integers modulo 2^16 or 2^32.
using Shorts = std::uint16_t __attribute__((vector_size(32)));
template <class Sum>
struct Ring {
  using Vector = Shorts;
};
template <>
struct Ring<std::uint32_t> {
  using Vector = Words;
};

constexpr int rule_count = 7, plane_count = rule_count * rule_count;
constexpr int largest_side = 1024;  // of a plane
constexpr int plane_stagger = 384;  // bytes that put the same row of each plane in other cache sets
constexpr int terms_per_step = 4;   // the bytes in a 32-bit lane

// A quadrant's place in its matrix, as 0 or 1.
constexpr int row_of(int quadrant) { return quadrant / 2; }
constexpr int column_of(int quadrant) { return quadrant % 2; }

// How many quadrants add up to a rule's operand, and how many inputs to an entry of a plane's.
constexpr int rule_terms(int rule, Pair Rule::* operand) { return (rules[rule].*operand).sign == 0 ? 1 : 2; }
constexpr int plane_terms(int plane, Pair Rule::* operand) {
  return rule_terms(plane / rule_count, operand) * rule_terms(plane % rule_count, operand);
}

// How many of an entry's terms have a minus sign.
constexpr int subtracted_terms(int plane, Pair Rule::* operand) {
  const int outer = plane / rule_count, inner = plane % rule_count;
  const int outer_minus = (rules[outer].*operand).sign < 0, inner_minus = (rules[inner].*operand).sign < 0;
  return outer_minus * (rule_terms(inner, operand) - inner_minus) +
         inner_minus * (rule_terms(outer, operand) - outer_minus);
}

// Two levels turn the product into 49 products of planes of size N / 4. Plane 7 · outer + inner comes from
// rule `inner` applied to the operands of rule `outer`. A plane of A is row-major. A row of a plane of B is a
// step: four rows of the matrix, interleaved byte by byte as the multiplier reads them.
//
//     a(p)    a00 a01 a02 ...        b(p)    b00 b10 b20 b30 | b01 b11 b21 b31 | ...
//             a10 a11 a12 ...                b40 b50 b60 b70 | b41 b51 b61 b71 | ...
//
// A product is row-major too, but 16-bit sums lie as vphaddw leaves them, in groups of sixteen columns:
//
//     product(p)    0 1 2 3 8 9 10 11 | 4 5 6 7 12 13 14 15
//
// Product p overwrites the operands of product p - 1, which are finished with and still in the cache.
//
// The first and the last pass know planes only by their Pieces. aggregated/planes.hpp has another set.
template <class SumType>
class PlanesInOrder {
 public:
  using Sum = SumType;
  static constexpr int product_pitch = largest_side;

  static Byte* a(int p) { return slots[p + 1]; }
  static Byte* b(int p) { return a(p) + largest_side * largest_side; }
  static Sum* product(int p) { return reinterpret_cast<Sum*>(slots[p]); }

  // The first pass writes a plane in pieces of rows × columns entries, and adds a bias to each entry.
  template <int Side, int Rows, Byte* (*Plane)(int)>
  struct Pieces {
    static constexpr int rows = Rows, columns = std::min(Side, largest_side / Rows);
    static constexpr int bias(int /*p*/) { return 0; }

    // Puts a piece's bytes in the plane's order. Its rows, or for B its steps, lie `pitch` apart.
    static INLINE void arrange(const Byte* corner, int /*pitch*/, Byte* piece) {
      UNROLLED for (int i = 0; i < rows * columns; i += vector_bytes) store(piece + i, load(corner + i));
    }
    static void* place(int p, int row, int column) { return Plane(p) + row * Side + column * rows; }
  };
  template <int Side>
  using PiecesOfA = Pieces<Side, 1, a>;
  template <int Side>
  using PiecesOfB = Pieces<Side, terms_per_step, b>;

  // The last pass reads a product in pieces too. A piece is one or more runs of sums, run_pitch apart.
  template <int Side>
  struct PiecesOfC {
    static constexpr int rows = 1, columns = Side;
    static constexpr int run_sums = Side, run_pitch = product_pitch;

    static const Sum* place(int p, int row, int column) { return product(p) + row * product_pitch + column; }

    // Eight columns of a row of a piece, in order and in 32 bits.
    static INLINE __m256i widen(const Sum* piece, int /*row*/, int column) {
      if constexpr (sizeof(Sum) == 4) return load(piece + column);
      const __m256i x = load(piece + (column & -16));
      return _mm256_srai_epi32(column % 16 == 0 ? _mm256_unpacklo_epi16(x, x) : _mm256_unpackhi_epi16(x, x),
                               16);
    }
  };

 private:
  static constexpr int slot_bytes = largest_side * product_pitch * sizeof(Sum) + plane_stagger;
  alignas(4096) static inline Byte slots[plane_count + 1][slot_bytes];
};

}  // namespace quantised
