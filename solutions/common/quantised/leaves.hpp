// The 343 leaf products, where nearly all the time goes. A strip of B stays in L1 and a block of A in L2.
#pragma once

#include "common/quantised/pack.hpp"
#include "common/quantised/tile.hpp"

namespace knob {
constexpr int block_rows = 129;       // rows of A in L2
constexpr bool adaptive_bias = true;  // in leaves that could saturate, use the least bias that works
constexpr bool overlap = true;        // pack the next leaf during this one
}  // namespace knob
static_assert(knob::block_rows >= 8 && knob::block_rows <= 512, "a block is part of a leaf");

namespace quantised {

template <int N, class Tile>
class Leaves {
 public:
  static void run() {
    static Operands<size> operands[2];
    Next(0, operands[0]).finish();
    for (int leaf = 0; leaf < leaf_count; ++leaf) {
      Next next(leaf + 1, operands[(leaf + 1) % 2]);
      if (is_widest(leaf))
        multiply<typename Tile::Careful>(leaf, operands[leaf % 2], next);
      else
        multiply<Tile>(leaf, operands[leaf % 2], next);
      next.finish();
    }
  }

 private:
  static constexpr int size = N / 8, pitch = N / 4, columns = Tile::columns, results = Tile::results;
  static constexpr int strip_size = size * columns, block_rows = std::min(knob::block_rows, size);
  using Sum = typename Tile::Sum;
  using R = Ring<Sum>;
  using Next = Packer<size, columns, Sum>;

  // With t and u terms, two products add up to less than 2 · 32t · 16u: only t = u = 8 can saturate.
  static bool is_widest(int leaf) { return terms_of(leaf, &Rule::a) * terms_of(leaf, &Rule::b) == 64; }

  enum class Update { none, assign, add, subtract };
  struct Target {
    Sum* sums;
    Update update;
  };

  // Quadrant q of the leaf's plane product. The first leaf to reach it assigns, and has a positive sign.
  static Target target(int leaf, int q, int sign) {
    Sum* sums = Planes<Sum>::product(leaf / 7) + q / 2 * size * pitch + q % 2 * size;
    if (sign <= 0) return {sums, sign < 0 ? Update::subtract : Update::none};
    const auto reaches = [q](const Rule& rule) { return rule.c.first == q || rule.c.second == q; };
    return {sums, std::any_of(rules, rules + leaf % 7, reaches) ? Update::add : Update::assign};
  }

  // What the tiles of one strip of one block share.
  struct Strip {
    __m256i excess[results];  // what the bias adds to every row
    Target targets[2];
    const std::int8_t *b, *next_b;
    Wishes wishes;
  };

  template <class T>
  __attribute__((noinline)) static void multiply(int leaf, Operands<size>& operands, Next& next) {
    const Pair c = rules[leaf % 7].c;
    Strip strip;
    strip.targets[0] = target(leaf, c.first, 1);
    strip.targets[1] = target(leaf, c.second, c.sign);
    __m256i column_sums[size / columns][1][results];
    alignas(32) std::int8_t ones[size];
    std::memset(ones, 1, size);

    for (int top = 0; top < size; top += block_rows) {
      const int bottom = std::min(top + block_rows, size);
      int bias = full_bias(leaf);
      if (knob::adaptive_bias && is_widest(leaf))
        bias -= lower_to_zero(operands.a + top * size, (bottom - top) * size);
      for (int j = 0; j < size; j += columns) {
        strip.b = operands.b + j * size;
        strip.next_b = operands.b + (j + columns) % size * size;
        auto& sums = column_sums[j / columns];
        if (top == 0) T::Row::template multiply<size, 0>(ones, strip.b, strip.wishes, sums);
        for (int v = 0; v < results; ++v) strip.excess[v] = R::times(sums[0][v], bias);
        int i = top;
        for (; i + T::rows <= bottom; i += T::rows)
          multiply_tile<T>(operands.a + i * size, i * pitch + j, strip, next);
        for (; i < bottom; ++i)
          multiply_tile<typename T::Row>(operands.a + i * size, i * pitch + j, strip, next);
      }
    }
  }

  template <class T>
  static INLINE void multiply_tile(const std::int8_t* a, int at, Strip& strip, Next& next) {
    constexpr int pieces = (strip_size / Wishes::span * T::rows + block_rows - 1) / block_rows;
    const void** wish = strip.wishes.at;
    UNROLLED for (int r = 0; r < T::rows; ++r) {
      UNROLLED for (const Target& to : strip.targets)* wish++ = to.sums + at + r * pitch;
    }
    UNROLLED for (int i = 0; i < pieces; ++i, strip.next_b += Wishes::span)* wish++ = strip.next_b;
    if (knob::overlap) next.wish(wish);

    __m256i tile[T::rows][results];
    T::template multiply<size, 2 * T::rows + pieces + Next::wishes>(a, strip.b, strip.wishes, tile);
    UNROLLED for (int r = 0; r < T::rows; ++r) {
      UNROLLED for (int v = 0; v < results; ++v) tile[r][v] = R::sub(tile[r][v], strip.excess[v]);
    }
    UNROLLED for (const Target& to : strip.targets) {
      if (to.update == Update::add)
        apply<Update::add>(tile, to.sums + at);
      else if (to.update == Update::assign)
        apply<Update::assign>(tile, to.sums + at);
      else if (to.update == Update::subtract)
        apply<Update::subtract>(tile, to.sums + at);
    }
    if (knob::overlap) next.step();
  }

  template <Update How, int Rows>
  static INLINE void apply(const __m256i (&tile)[Rows][results], Sum* corner) {
    UNROLLED for (int r = 0; r < Rows; ++r) {
      UNROLLED for (int v = 0; v < results; ++v) {
        Sum* to = corner + r * pitch + v * R::lanes;
        if constexpr (How == Update::assign)
          store(to, tile[r][v]);
        else
          store(to, How == Update::add ? R::add(load(to), tile[r][v]) : R::sub(load(to), tile[r][v]));
      }
    }
  }
};

}  // namespace quantised
