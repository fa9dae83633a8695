// The product of two small squares modulo p, with one reduction for each entry.
//
// The factors are *centred*: signed, and in [-2^29, 2^29). A product is then at most 2^58 in size, and 32 of
// them fit a signed 64-bit sum. That leaves room for a level of Strassen over the integers, which needs no
// reductions of its own: a sum of four entries fits 32 bits, and whatever overflows 64 bits cancels again.
#pragma once

#include "common/modular/field.hpp"

namespace knob {
constexpr int tile_unroll = 16;     // steps of a tile for each pass of its loop
constexpr int memory_operands = 2;  // of the four vectors of a step, those that each row loads anew
}  // namespace knob
static_assert(knob::memory_operands >= 0 && knob::memory_operands <= 3,
              "the fourth would span two cache lines");
static_assert(16 % knob::tile_unroll == 0, "a pass must divide half a leaf");

namespace modular {

constexpr int leaf_side = 32, leaf_area = leaf_side * leaf_side, half_leaf = leaf_side / 2;

// Where the quadrants of a leaf start. It is stored by rows.
constexpr int q11 = 0, q12 = half_leaf, q21 = half_leaf * leaf_side, q22 = q21 + q12;

// From [-2^30, 2^30) to centred. Bits 29 and 30 tell which quarter of that range x is in.
INLINE Words centre(Words x) {
  const Words excess = {0, p, -p, 0, 0, p, -p, 0};
  return x - Words(_mm256_permutevar_ps(__m256(excess), __m256i(x >> 29)));
}

// Sums of 64 bits for two whole rows of a quadrant.
struct Tile {
  static constexpr int rows = 2, vectors = half_leaf / 8;
  Products sums[rows][vectors];
};

// By vectors, so that a tile can live in registers.
INLINE void copy(const Tile& from, Tile& to) {
  UNROLLED for (int r = 0; r < Tile::rows; ++r) {
    UNROLLED for (int v = 0; v < Tile::vectors; ++v) {
      to.sums[r][v].even = from.sums[r][v].even;
      to.sums[r][v].odd = from.sums[r][v].odd;
    }
  }
}

struct alignas(avx2::line_bytes) Quadrant {
  Tile tiles[half_leaf / Tile::rows];
};

// The greatest sum is 2^63, one too many. Starting from -p makes room and changes no residue.
constexpr Products no_products = {Sums{} - p, Sums{} - p};
constexpr Tile first_tile = {{{no_products, no_products}, {no_products, no_products}}};

// A load that is part of a multiplication takes no issue slot of its own, but each row repeats it. Compilers
// would load once.
INLINE Sums product_from_memory(const Residue* from, Words factor) {
  Sums product;
  asm("vpmuldq %2, %1, %0" : "=x"(product) : "x"(factor), "m"(*reinterpret_cast<const __m256i_u*>(from)));
  return product;
}

// One step: the tile gains a column of a times a row of b.
INLINE void add_step(Tile& tile, const Residue* a, const Residue* b) {
  Operand row_of_b[Tile::vectors];
  UNROLLED for (int v = 0; v < Tile::vectors; ++v) row_of_b[v] = load_operand(b + 8 * v);
  UNROLLED for (int r = 0; r < Tile::rows; ++r) {
    const Words factor = splat(a[r * leaf_side]);
    UNROLLED for (int v = 0; v < Tile::vectors; ++v) {
      Products terms = row_of_b[v] * factor;
      if (v < knob::memory_operands) terms.even = product_from_memory(b + 8 * v, factor);
      if (Tile::vectors + v < knob::memory_operands) terms.odd = product_from_memory(b + 8 * v + 1, factor);
      accumulate(tile.sums[r][v], terms);
    }
  }
}

// total = start + a·b, for quadrants a and b. Without a start, it is a·b.
// All seven products share this code, since seven copies would not fit the cache of decoded instructions.
__attribute__((noinline)) inline void add_product(const Quadrant* start, const Residue* a, const Residue* b,
                                                  Quadrant& total) {
  const Tile* from = start ? start->tiles : &first_tile;
  const std::ptrdiff_t from_step = start ? 1 : 0;
#pragma GCC unroll 1
  for (Tile& to : total.tiles) {
    asm("" : "+r"(a), "+r"(b));  // or the compiler keeps an address for every load
    Tile tile;
    copy(*from, tile);
#pragma GCC unroll 1
    for (int first = 0; first < half_leaf; first += knob::tile_unroll) {
      UNROLLED for (int k = first; k < first + knob::tile_unroll; ++k)
          add_step(tile, a + k, b + k * leaf_side);
    }
    copy(tile, to);
    from += from_step;
    a += Tile::rows * leaf_side;
  }
}

// Reduces `sums_at(tile, row, vector)` into a quadrant of c.
template <bool Add, class SumsAt>
INLINE void finish(Residue* c, SumsAt sums_at) {
#pragma GCC unroll 1
  for (int tile = 0; tile < half_leaf / Tile::rows; ++tile) {
    UNROLLED for (int r = 0; r < Tile::rows; ++r, c += leaf_side) {
      UNROLLED for (int v = 0; v < Tile::vectors; ++v) {
        const Words sum = lift<2 * p>(reduce_any(sums_at(tile, r, v)));
        store(c + 8 * v, Add ? lower<2 * p>(sum + load(c + 8 * v)) : sum);
      }
    }
  }
}

template <bool Add>
__attribute__((noinline)) void finish(Residue* c, const Quadrant& sums) {
  finish<Add>(c, [&](int tile, int r, int v) { return sums.tiles[tile].sums[r][v]; });
}

// c = a·b / 2^32, or with `Add` c plus that, in [0, 2p) and with swapped lanes. In Winograd's form of
// Strassen most products are added to one earlier result, so they simply continue its sums.
template <bool Add>
__attribute__((noinline)) void multiply_leaf(const Residue* a, const Residue* b, Residue* c) {
  alignas(64) Residue s[leaf_area], t[leaf_area];  // Winograd's four sums of each factor, as quadrants
  for (int row = 0; row < q21; row += leaf_side) {
    UNROLLED for (int column = 0; column < half_leaf; column += 8) {
      const int i = row + column;
      const Words a11 = load(a + q11 + i), a21 = load(a + q21 + i), s1 = a21 + load(a + q22 + i),
                  s2 = s1 - a11;
      store(s + q11 + i, s1);
      store(s + q12 + i, s2);
      store(s + q21 + i, a11 - a21);
      store(s + q22 + i, load(a + q12 + i) - s2);
      const Words b12 = load(b + q12 + i), b22 = load(b + q22 + i), t1 = b12 - load(b + q11 + i),
                  t2 = b22 - t1;
      store(t + q11 + i, t1);
      store(t + q12 + i, t2);
      store(t + q21 + i, b22 - b12);
      store(t + q22 + i, load(b + q21 + i) - t2);
    }
  }

  Quadrant shared, bottom, sums;
  add_product(nullptr, a + q11, b + q11, shared);
  add_product(&shared, a + q12, b + q21, sums);
  finish<Add>(c + q11, sums);

  add_product(&shared, s + q12, t + q12, shared);
  add_product(&shared, s + q21, t + q21, bottom);
  add_product(&bottom, a + q22, t + q22, sums);
  finish<Add>(c + q21, sums);

  add_product(&shared, s + q11, t + q11, sums);
  finish<Add>(c + q22, [&](int tile, int r, int v) {
    return bottom.tiles[tile].sums[r][v] + sums.tiles[tile].sums[r][v] - shared.tiles[tile].sums[r][v];
  });
  add_product(&sums, s + q22, b + q22, sums);
  finish<Add>(c + q12, sums);
}

}  // namespace modular
