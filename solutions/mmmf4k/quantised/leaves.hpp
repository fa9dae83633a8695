// The 343 leaf products, where nearly all the time goes. A strip of B stays in L1 and a block of A in L2.
//
//              A                      B                 a quadrant of the plane's product
//     +-----------------+     +----+-----+----+         +---------------+
//     | block: [ tile ] |     |    |strip|    |         |    [tile]     |
//     |        [ tile ] |  ·  |    |     |    |   ->    |    [tile]     |
//     +-----------------+     |    |     |    |         |               |
//     |                 |     |    |     |    |         |               |
//     +-----------------+     +----+-----+----+         +---------------+
#pragma once

#include "mmmf4k/quantised/pack.hpp"
#include "mmmf4k/quantised/tile.hpp"

namespace knob {
constexpr int block_rows = 132;       // rows of A in L2; best a multiple of the tile's
constexpr bool adaptive_bias = true;  // where products could saturate, use the least bias that works
constexpr bool overlap = true;        // pack the next leaf during this one
}  // namespace knob
static_assert(knob::block_rows >= 16, "a block is several tiles");

namespace quantised {

template <int N, class Tile, class Storage = PlanesInOrder<typename Tile::Sum>>
class Leaves {
 public:
  using Planes = Storage;

  // The seven leaves of each of `count` plane products.
  static void run(int first_plane = 0, int count = plane_count) {
    static Operands<size> operands[2];
    const int first = rule_count * first_plane, last = first + rule_count * count - 1;
    NextLeaf next(first, operands[first % 2]);
    for (int leaf = first; leaf <= last; ++leaf) {
      while (next.advance()) continue;
      next = NextLeaf(std::min(leaf + 1, last), operands[(leaf + 1) % 2]);  // the last one goes unused
      if (is_widest(leaf)) {
        multiply<typename Tile::Careful>(leaf, operands[leaf % 2], next);
      } else {
        multiply<Tile>(leaf, operands[leaf % 2], next);
      }
    }
  }

 private:
  static constexpr int size = N / 8;  // of a leaf
  static constexpr int pitch = Planes::product_pitch;
  static constexpr int columns = Tile::columns, results = Tile::results;
  static constexpr int block_rows = std::min(knob::block_rows, size);
  static constexpr int strip_bytes = size * columns;
  using Sum = typename Tile::Sum;
  using Vector = typename Ring<Sum>::Vector;
  using NextLeaf = Packer<size, columns, Planes>;

  // With t and u terms, two products add up to less than 2 · 32t · 16u: only t = u = 8 can saturate.
  static bool is_widest(int leaf) { return terms_of(leaf, &Rule::a) * terms_of(leaf, &Rule::b) == 8 * 8; }

  // A quadrant of the plane's product. The first leaf to reach it assigns; its sign is always positive.
  struct Target {
    Sum* sums;
    int sign;
    bool fresh = true;

    Target(int leaf, int quadrant, int sign)
        : sums(Planes::product(leaf / rule_count) + row_of(quadrant) * size * pitch +
               column_of(quadrant) * size),
          sign(sign) {
      for (int earlier = 0; earlier < leaf % rule_count; ++earlier) {
        fresh &= rules[earlier].c.first != quadrant && rules[earlier].c.second != quadrant;
      }
    }
  };

  // What the tiles of one strip of one block share.
  struct Strip {
    Target targets[2];
    Vector excess[results] = {};  // what the bias adds to every row
    const Byte* b = nullptr;
    const Byte* next_b = nullptr;  // how far the next strip has been prefetched
    PrefetchList prefetches{};
  };

  template <class T>
  static void multiply(int leaf, Operands<size>& operands, NextLeaf& next) {
    const Pair c = rules[leaf % rule_count].c;
    Strip strip = {{{leaf, c.first, 1}, {leaf, c.second, c.sign}}};
    __m256i column_sums[size / columns][results];  // of B: its product with a row of ones
    Byte ones[size];
    std::memset(ones, 1, size);

    for (int top = 0; top < size; top += block_rows) {
      const int height = std::min(block_rows, size - top);
      Byte* a = operands.a + top * size;
      const int bias =
          full_bias(leaf) - (knob::adaptive_bias && is_widest(leaf) ? lower_to_zero(a, height * size) : 0);

      for (int left = 0; left < size; left += columns) {
        strip.b = operands.b + left * size;
        strip.next_b = operands.b + (left + columns) % size * size;
        auto& sums = column_sums[left / columns];
        if (top == 0) T::Row::template multiply<size, 0>(ones, strip.b, nullptr, sums);
        for (int v = 0; v < results; ++v) strip.excess[v] = Vector(sums[v]) * Sum(bias);

        const int corner = top * pitch + left;
        int row = 0;
        for (; row + T::rows <= height; row += T::rows) {
          tile<T>(a + row * size, corner + row * pitch, strip, next);
        }
        for (; row < height; ++row) tile<typename T::Row>(a + row * size, corner + row * pitch, strip, next);
      }
    }
  }

  // `corner` is the tile's place in each target.
  template <class T>
  static INLINE void tile(const Byte* a, int corner, Strip& strip, NextLeaf& next) {
    // The tile prefetches its rows of both targets, its share of the next strip, and the packer's sources.
    constexpr int target_rows = 2 * T::rows;
    constexpr int strip_share = divide_up(strip_bytes / PrefetchList::span * T::rows, block_rows);
    constexpr int prefetches = target_rows + strip_share + NextLeaf::source_count;
    const void** list = strip.prefetches.addresses;
    UNROLLED for (int i = 0; i < target_rows; ++i) {
      list[i] = strip.targets[i % 2].sums + corner + i / 2 * pitch;
    }
    UNROLLED for (int i = 0; i < strip_share; ++i, strip.next_b += PrefetchList::span) {
      list[target_rows + i] = strip.next_b;
    }
    if (knob::overlap) next.list_sources(list + target_rows + strip_share);

    __m256i sums[T::rows * results];
    T::template multiply<size, prefetches>(a, strip.b, list, sums);

    UNROLLED for (const Target& target : strip.targets) {
      if (target.sign < 0) update<Update::subtract>(target.sums + corner, sums, strip);
      if (target.sign > 0) {
        if (target.fresh) {
          update<Update::assign>(target.sums + corner, sums, strip);
        } else {
          update<Update::add>(target.sums + corner, sums, strip);
        }
      }
    }
    if (knob::overlap) next.advance();
  }

  enum class Update { assign, add, subtract };

  template <Update How, int Count>
  static INLINE void update(Sum* corner, const __m256i (&sums)[Count], const Strip& strip) {
    UNROLLED for (int i = 0; i < Count; ++i) {
      const int row = i / results, v = i % results;
      Sum* to = corner + row * pitch + v * vector_bytes / sizeof(Sum);
      const Vector sum = Vector(sums[i]) - strip.excess[v];
      const Vector old = How == Update::assign ? Vector{} : Vector(load(to));
      store(to, __m256i(How == Update::subtract ? old - sum : old + sum));
    }
  }
};

}  // namespace quantised
