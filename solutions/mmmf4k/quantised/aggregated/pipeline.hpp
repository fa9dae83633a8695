// The micro-kernel of aggregation: (a + x) · (b + y) for one block. Each product forms the two sums of the
// next one as it goes, so that their loads hide behind its arithmetic.
#pragma once

#include "mmmf4k/quantised/aggregated/planes.hpp"
#include "mmmf4k/quantised/aggregated/wide_sum.hpp"

namespace knob {
constexpr int pair_rows = 1;    // height of aggregation's register tile, which is 32 columns wide
constexpr int pair_delay = 4;   // multiplications between a product and its addition to a sum
constexpr int pair_held = 5;    // vectors of the right factor that stay in registers for a whole strip
constexpr int pair_unroll = 2;  // rows per loop pass; the three loops share Skylake's decoded cache
static_assert(pair_rows == 1 || pair_rows == 2, "a tile is one or two rows high");
static_assert(pair_delay >= 0 && pair_delay % 2 == 0, "products go in twos");
// Each row has four sums and a factor. Two products are under way besides those that wait.
static_assert(pair_held >= 0 && pair_held + pair_delay + 5 * pair_rows + 2 <= 16,
              "the tile must fit the registers");
static_assert(pair_unroll >= 2 && pair_unroll * pair_block <= 256 && 32 % pair_unroll == 0,
              "a pass is pairs of rows, divides a block, and has 256 multiplications at most");
}  // namespace knob

namespace quantised::aggregated {

constexpr int pitch = PairedPlanes::product_pitch;

// What becomes of a block's product p.
enum class Update {
  add_to_both,   // first += p, and second += p
  subtract_low,  // first = second - p
  subtract_high  // first -= p · 2^digit_bits
};

struct Summands {
  const Left *a, *x;
  const Right *b, *y;
};

struct Targets {
  Sum *first, *second;  // corners of blocks whose rows lie `pitch` apart
};

struct Factors {
  Left left;
  Right right;
};

// In assembly, because gcc would reorder the additions until the sums spill.
INLINE void accumulate(__m256i& sum, __m256i term) {
  asm volatile("vpaddw %2, %1, %0" : "=x"(sum) : "x"(sum), "x"(term));
}

// Hides the pointer from gcc, which would share one index among all of them. An indexed operand of an
// addition costs Skylake an issue slot, and an indexed store a load port.
template <class T>
INLINE void advance(T*& pointer, int count) {
  pointer += count;
  asm volatile("" : "+r"(pointer));
}

INLINE const __m256i* moved(const __m256i* vectors, long bytes) {
  return reinterpret_cast<const __m256i*>(reinterpret_cast<const Byte*>(vectors) + bytes);
}

// Keeps the load from becoming the memory operand of another instruction.
INLINE __m256i plain_load(__m256i v) {
  asm("" : "+x"(v));
  return v;
}

// A strip of the right operand, part of it in registers. Those vectors are spaced evenly among the others,
// which keeps the load ports evenly busy.
class Strip {
 public:
  INLINE explicit Strip(const __m256i* vectors) : vectors_(vectors) {
    UNROLLED for (int v = 0; v < strip_vectors; ++v) {
      if (is_held(v)) held_[held_before(v)] = vectors[v];
    }
  }
  INLINE __m256i operator[](int v) const { return is_held(v) ? held_[held_before(v)] : vectors_[v]; }

 private:
  static constexpr int held_before(int v) { return v * knob::pair_held / strip_vectors; }
  static constexpr bool is_held(int v) { return held_before(v + 1) > held_before(v); }

  const __m256i* vectors_;
  __m256i held_[std::max(knob::pair_held, 1)];
};

template <Update How>
INLINE void update(Sum* first, Sum* second, __m256i product) {
  if constexpr (How == Update::add_to_both) {
    store(first, _mm256_add_epi16(product, load(first)));
    store(second, _mm256_add_epi16(product, load(second)));
  } else if constexpr (How == Update::subtract_low) {
    store(first, _mm256_sub_epi16(load(second), product));
  } else {
    store(first, _mm256_sub_epi16(load(first), _mm256_slli_epi16(product, digit_bits)));
  }
}

// One pass of the loop: `unroll` rows of a strip. Its multiplications are numbered by tile, step, vector of
// the step and row of the tile, in that order.
//
// An addition is written `delay` multiplications after its product. Were it next to it, it would sit in the
// core's scheduler through the latencies of a load and a multiplication, and a full scheduler idles the
// ports.
template <Update How>
class Pass {
 public:
  static constexpr int unroll = knob::pair_unroll;

  // Calls `meanwhile(row, 0)` and `meanwhile(row, 1)` for each row, spaced evenly.
  template <class Meanwhile>
  INLINE void run(const __m256i* left, const Strip& right, const Targets& targets, Meanwhile meanwhile) {
    constexpr int count = unroll * strip_vectors, delay = knob::pair_delay, half_row = strip_vectors / 2;
    __m256i products[count];
    _Pragma("GCC unroll 256") for (int n = 0; n < count + delay; n += 2) {
      if (n < count) products[n] = multiply(n, left, right), products[n + 1] = multiply(n + 1, left, right);
      if (n >= delay) add(n - delay, products[n - delay]), add(n + 1 - delay, products[n + 1 - delay]);
      const int added = n + 2 - delay;
      if (added > 0 && added % per_tile == 0) finish_tile(added / per_tile - 1, targets);
      if (n < count && n % half_row == half_row - 6) meanwhile(n / strip_vectors, n / half_row % 2);
    }
  }

 private:
  static constexpr int rows = knob::pair_rows, per_step = rows * step_vectors, per_tile = steps * per_step;

  struct Place {
    int tile, step, vector, row;
    INLINE explicit Place(int n)
        : tile(n / per_tile), step(n / per_step % steps), vector(n / rows % step_vectors), row(n % rows) {}
  };

  INLINE __m256i multiply(int n, const __m256i* left, const Strip& right) {
    const Place at(n);
    if (at.vector == 0) {
      const auto* terms = reinterpret_cast<const float*>(left + (at.tile * rows + at.row) * row_vectors);
      factors_[at.row] = __m256i(_mm256_broadcast_ss(terms + at.step));
    }
    if (at.row == 0) columns_ = right[at.step * step_vectors + at.vector];
    const __m256i product = _mm256_maddubs_epi16(factors_[at.row], columns_);
    asm volatile("" : : "x"(product));  // or gcc would move the multiplication to its addition
    return product;
  }

  INLINE void add(int n, __m256i product) {
    const Place at(n);
    if (at.step == 0) sums_[at.row][at.vector] = product;
    if (at.step != 0) accumulate(sums_[at.row][at.vector], product);
  }

  INLINE void finish_tile(int tile, const Targets& targets) {
    UNROLLED for (int row = 0; row < rows; ++row) {
      UNROLLED for (int half = 0; half < 2; ++half) {
        const int at = (tile * rows + row) * pitch + half * sum_lanes;
        update<How>(targets.first + at, targets.second + at,
                    join(sums_[row][2 * half], sums_[row][2 * half + 1]));
      }
      if constexpr (How == Update::subtract_low) {
        const int at = (tile * rows + row) * pitch;
        __builtin_prefetch(targets.first + at);  // a store would fetch its line only once it is the oldest
        avx2::prefetch<1>(targets.second + at + block_side);  // the next correction starts from there
      }
    }
  }

  __m256i factors_[rows], columns_;
  __m256i sums_[rows][step_vectors];  // straight and rotated for sixteen columns, then for the next sixteen
};

// Multiplies `now` into `targets`. For each row of a strip it also forms one vector of each factor of `then`
// from `next`, and prefetches what lies Lead blocks after next.x and next.b.
// The alignment keeps the loop's speed independent of where the linker puts it.
template <Update How, int Lead>
__attribute__((noinline, aligned(64))) void multiply_block(const Factors& now, const Targets& targets,
                                                           Factors& then, const Summands& next) {
  constexpr int unroll = knob::pair_unroll;
  const __m256i *x = next.x->vectors, *b = next.b->vectors;
  auto* formed = reinterpret_cast<__m256i*>(&then);  // the right factor is block_vectors further on

  for (int strip = 0; strip < strips; ++strip) {
    const Strip right(now.right.vectors + strip * strip_vectors);
    Targets rows = {targets.first + strip * strip_columns, targets.second + strip * strip_columns};
    const __m256i *a_end = next.a->vectors + (strip + 1) * block_side, *left_end = std::end(now.left.vectors);
    const __m256i* y_end = next.y->vectors + (strip + 1) * block_side;

    // An index is free in a plain load, so those share one. It counts up to zero, which saves a comparison.
    long index = -block_side * vector_bytes;
    const auto prepare = [&](int row, int half) __attribute__((always_inline)) {
      if (half == 0) formed[row] = _mm256_add_epi8(plain_load(moved(a_end, index)[row]), x[row]);
      if (half == 1)
        formed[block_vectors + row] = _mm256_add_epi8(plain_load(moved(y_end, index)[row]), b[row]);
      if (half == 1) avx2::prefetch<1>((row % 2 == 0 ? x : b) + Lead * block_vectors + row);
    };
    do {
      asm volatile("" : "+r"(index));
      Pass<How>().run(moved(left_end, index * row_vectors), right, rows, prepare);
      advance(formed, unroll), advance(x, unroll), advance(b, unroll);
      advance(rows.first, unroll * pitch), advance(rows.second, unroll * pitch);
      index += unroll * vector_bytes;
    } while (index != 0);
  }
}

// Runs block products in order, each one call late. A call reads its summands at once, but its targets
// change only in the next call, or in finish().
class Pipeline {
 public:
  static constexpr int usual_lead = 4;

  // While this product runs, it prefetches Lead blocks ahead of the next call's x and b.
  template <Update How, int Lead = usual_lead>
  INLINE void push(const Summands& summands, const Targets& targets) {
    waiting_(*now_, targets_, *then_, summands);
    std::swap(now_, then_);
    waiting_ = multiply_block<How, Lead>;
    targets_ = targets;
  }

  void finish() {
    push<Update::add_to_both>({&now_->left, &now_->left, &now_->right, &now_->right}, {nowhere, nowhere});
  }

 private:
  alignas(4096) static inline Factors factors[2];
  alignas(line_bytes) static inline Sum nowhere[block_side * pitch];  // takes the product of an idle pipeline

  Factors *now_ = &factors[0], *then_ = &factors[1];
  void (*waiting_)(const Factors&, const Targets&, Factors&,
                   const Summands&) = multiply_block<Update::add_to_both, usual_lead>;
  Targets targets_ = {nowhere, nowhere};
};

}  // namespace quantised::aggregated
