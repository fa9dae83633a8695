// The 343 leaf products, where nearly all the time goes. A strip of B stays in L1 and a block of A in L2.
#pragma once

#include "common/quantised/pack.hpp"
#include "common/quantised/tile.hpp"

namespace knob {
constexpr int block_rows = 132;       // rows of A in L2; best a multiple of the tile's
constexpr bool adaptive_bias = true;  // where products could saturate, use the least bias that works
constexpr bool overlap = true;        // pack the next leaf during this one
}  // namespace knob
static_assert(knob::block_rows >= 16, "a block is several tiles");

namespace quantised {

template <int N, class Tile>
class Leaves {
 public:
  static void run() {
    static Operands<size> operands[2];
    Next next(0, operands[0]);
    for (int leaf = 0; leaf < leaf_count; ++leaf) {
      while (next.step()) continue;
      next = Next((leaf + 1) % leaf_count, operands[(leaf + 1) % 2]);  // the last one goes unused
      if (is_widest(leaf))
        multiply<typename Tile::Careful>(leaf, operands[leaf % 2], next);
      else
        multiply<Tile>(leaf, operands[leaf % 2], next);
    }
  }

 private:
  static constexpr int size = N / 8, pitch = N / 4, columns = Tile::columns, results = Tile::results;
  static constexpr int block_rows = std::min(knob::block_rows, size);
  using Sum = typename Tile::Sum;
  using Vector = typename Ring<Sum>::Vector;
  using Next = Packer<size, columns, Sum>;

  // With t and u terms, two products add up to less than 2 · 32t · 16u: only t = u = 8 can saturate.
  static bool is_widest(int leaf) { return terms_of(leaf, &Rule::a) * terms_of(leaf, &Rule::b) == 64; }

  // A quadrant of the plane's product. The first leaf to reach it assigns; its sign is always positive.
  struct Target {
    Sum* sums;
    int sign;
    bool fresh = true;
    Target(int leaf, int q, int sign)
        : sums(Planes<Sum>::product(leaf / 7) + q / 2 * size * pitch + q % 2 * size), sign(sign) {
      for (int r = 0; r < leaf % 7; ++r) fresh &= rules[r].c.first != q && rules[r].c.second != q;
    }
  };

  // What the tiles of one strip of one block share.
  struct Strip {
    Target targets[2];
    Vector excess[results] = {};  // what the bias adds to every row
    const Byte *b = nullptr, *next_b = nullptr;
    Wishes wishes{};
  };

  template <class T>
  static void multiply(int leaf, Operands<size>& operands, Next& next) {
    const Pair c = rules[leaf % 7].c;
    Strip strip = {{{leaf, c.first, 1}, {leaf, c.second, c.sign}}};
    __m256i column_sums[size / columns][results];
    Byte ones[size];
    std::memset(ones, 1, size);

    for (int top = 0; top < size; top += block_rows) {
      const int height = std::min(block_rows, size - top);
      Byte* a = operands.a + top * size;
      const int bias =
          full_bias(leaf) - (knob::adaptive_bias && is_widest(leaf) ? lower_to_zero(a, height * size) : 0);
      for (int j = 0; j < size; j += columns) {
        strip.b = operands.b + j * size;
        strip.next_b = operands.b + (j + columns) % size * size;
        auto& sums = column_sums[j / columns];
        if (top == 0) T::Row::template multiply<size, 0>(ones, strip.b, nullptr, sums);
        for (int v = 0; v < results; ++v) strip.excess[v] = Vector(sums[v]) * Sum(bias);
        const int at = top * pitch + j;
        int i = 0;
        for (; i + T::rows <= height; i += T::rows) tile<T>(a + i * size, at + i * pitch, strip, next);
        for (; i < height; ++i) tile<typename T::Row>(a + i * size, at + i * pitch, strip, next);
      }
    }
  }

  template <class T>
  static INLINE void tile(const Byte* a, int at, Strip& strip, Next& next) {
    // Wishes for the targets, a share of the next strip, and the packer's sources.
    constexpr int own = 2 * T::rows, share = (size * columns / 128 * T::rows - 1) / block_rows + 1;
    const void** wish = strip.wishes.at;
    UNROLLED for (int i = 0; i < own; ++i) wish[i] = strip.targets[i % 2].sums + at + i / 2 * pitch;
    UNROLLED for (int i = 0; i < share; ++i, strip.next_b += 128) wish[own + i] = strip.next_b;
    if (knob::overlap) next.wish(wish + own + share);

    __m256i sums[T::rows * results];
    T::template multiply<size, own + share + 4>(a, strip.b, wish, sums);
    UNROLLED for (const Target& to : strip.targets) {
      if (to.sign < 0) update<-1>(to.sums + at, sums, strip);
      if (to.sign > 0) to.fresh ? update<0>(to.sums + at, sums, strip) : update<1>(to.sums + at, sums, strip);
    }
    if (knob::overlap) next.step();
  }

  // Sign 0 assigns.
  template <int Sign, int Count>
  static INLINE void update(Sum* corner, const __m256i (&sums)[Count], const Strip& strip) {
    UNROLLED for (int i = 0; i < Count; ++i) {
      Sum* to = corner + i / results * pitch + i % results * 32 / sizeof(Sum);
      const Vector sum = Vector(sums[i]) - strip.excess[i % results],
                   old = Sign ? Vector(load(to)) : Vector{};
      store(to, __m256i(Sign < 0 ? old - sum : old + sum));
    }
  }
};

}  // namespace quantised
