// The micro-kernel of aggregation: (a + x) · (b + y) for one block, into two targets.
//
// A group of b + y is summed straight into eight registers, and every row of a + x goes past it. Each vector
// of a + x is stored twice in one cache line, so a load at byte 4t of the line is that vector turned by t
// steps. That load is the multiplier's memory operand, and no instruction is spent on a broadcast.
//
// Each product forms a + x for the next one as it goes. A load that spans two stores cannot be forwarded from
// them, so they must be done well before.
#pragma once

#include "mmmf4k/quantised/aggregated/wide_sum.hpp"

namespace quantised::aggregated {

// What becomes of a block's product p.
enum class Update {
  add_to_both,   // first += p, and second += p
  add,           // first = second + p
  subtract_low,  // first = second - p
  subtract_high  // first -= p · 2^digit_bits
};

struct Summands {
  const Left *a, *x;
  const Right *b, *y;
};

struct Targets {
  Product *first, *second;
};

// A vector of a left factor.
struct alignas(line_bytes) Doubled {
  __m256i copies[2];
};

// The arithmetic is assembly, which gcc leaves in its order. It would otherwise move the additions until the
// sums spill, and split each unaligned load in two.
INLINE __m256i multiply_turned(const Doubled& left, int turn, __m256i right) {
  const auto* turned =
      reinterpret_cast<const __m256i_u*>(reinterpret_cast<const Byte*>(&left) + turn * terms_per_step);
  __m256i product;
  asm volatile("vpmaddubsw %2, %1, %0" : "=x"(product) : "x"(right), "m"(*turned));
  return product;
}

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

template <Update How>
INLINE void update(__m256i& first, __m256i& second, __m256i product) {
  if constexpr (How == Update::add_to_both) {
    const __m256i new_first = _mm256_add_epi16(product, first);
    const __m256i new_second = _mm256_add_epi16(product, second);
    first = new_first, second = new_second;  // after both loads, which a store 4 KB away would hold up
  } else if constexpr (How == Update::add) {
    first = _mm256_add_epi16(product, second);
  } else if constexpr (How == Update::subtract_low) {
    first = _mm256_sub_epi16(second, product);
    avx2::prefetch<1>(&second + strips * strip_vectors);  // the next correction starts from there
  } else {
    first = _mm256_sub_epi16(first, _mm256_slli_epi16(product, digit_bits));
  }
}

// The loop down a group. A pass is one strip: four row pairs of 16 multiplications each, which come in twos,
// straight and crossed. With a delay of two it is:
//
//     Multiplies   Adds     And then
//     0, 1
//     2, 3         0, 1
//     ...
//     10, 11       8, 9     forms a vector of a + x     forms_at
//     16, 17       14, 15   updates rows 0 and 1
//     26, 27       24, 25   prefetches a line of x      prefetches_at
//     32, 33       30, 31   updates rows 2 and 3
//     42, 43       40, 41   forms a vector of a + x     forms_at + per_formed
//     48, 49       46, 47   updates rows 4 and 5
//     58, 59       56, 57   prefetches a line of b      prefetches_at + per_formed
//                  62, 63   updates rows 6 and 7
//
// An addition comes late because, next to its product, it would sit in the core's scheduler through the
// latencies of a load and a multiplication, and a full scheduler idles the ports. Forming and prefetching
// come halfway between two updates, which spreads the stores and the misses evenly.
template <Update How>
struct Loop {
  static constexpr int per_row_pair = 2 * steps;  // multiplications
  static constexpr int per_pass = strip_rows * steps;
  static constexpr int per_formed = groups * steps;  // a block's multiplications, over its vectors
  static constexpr int forms_at = per_row_pair / 2, prefetches_at = forms_at + per_row_pair;

  const Doubled* left;
  __m256i *first, *second;
  Doubled* formed;
  const __m256i *a, *x;  // of the next product
  const __m256i* b;      // only prefetched from

  INLINE void pass(const __m256i (&right)[steps]) {
    __m256i products[per_pass], sums[2];
    _Pragma("GCC unroll 64") for (int n = 0; n < per_pass + knob::pair_delay; n += 2) {
      if (n < per_pass) {
        const int row = 2 * (n / per_row_pair), turn = n / 2 % steps;
        products[n] = multiply_turned(left[row], turn, right[turn]);
        products[n + 1] = multiply_turned(left[row + 1], turn, right[turn]);
      }
      if (const int due = n - knob::pair_delay; due >= 0) take(due, products + due, sums);
    }
    constexpr int vectors = per_pass / per_formed;
    advance(left, strip_rows);
    advance(first, strip_vectors), advance(second, strip_vectors);
    advance(formed, vectors), advance(a, vectors), advance(x, vectors), advance(b, vectors);
  }

  // Adds products n and n + 1 to the straight and the crossed sum, and does what follows them.
  INLINE void take(int n, const __m256i* products, __m256i (&sums)[2]) const {
    const int row_pair = n / per_row_pair, turn = n / 2 % steps, v = n / per_formed;
    if (turn == 0) sums[0] = products[0], sums[1] = products[1];
    if (turn > 0) accumulate(sums[0], products[0]), accumulate(sums[1], products[1]);
    if (turn == steps - 1) update<How>(first[row_pair], second[row_pair], join(sums[0], sums[1]));
    if (n % per_formed == forms_at) formed[v].copies[0] = formed[v].copies[1] = _mm256_add_epi8(a[v], x[v]);
    if (n % per_formed == prefetches_at)
      __builtin_prefetch((v % 2 == 0 ? x : b) + knob::pair_lead * block_vectors + v);
  }
};

// A product whose left factor has been formed.
struct Prepared {
  Doubled* left;
  const Right *b, *y;
  Targets targets;
};

// Does `now`, and forms a + x in `formed`. The alignment keeps the loop's speed independent of where the
// linker puts it.
template <Update How>
__attribute__((noinline, aligned(64))) void multiply_block(const Prepared& now, const Left* a, const Left* x,
                                                           Doubled* formed) {
  const Prepared product = now;  // a copy, which no store can alias
  Loop<How> loop = {nullptr, nullptr, nullptr, formed, a->vectors, x->vectors, product.b->vectors};
  for (int group = 0; group < groups; ++group) {
    __m256i right[steps];
    UNROLLED for (int t = 0; t < steps; ++t) {
      right[t] =
          _mm256_add_epi8(product.b->vectors[group * steps + t], product.y->vectors[group * steps + t]);
    }
    loop.left = product.left;
    loop.first = product.targets.first->vectors[0] + group * strip_pairs;
    loop.second = product.targets.second->vectors[0] + group * strip_pairs;
    do {
      loop.pass(right);
    } while (loop.left != product.left + block_vectors);
  }
}

// Runs block products in order, each one call late. A call reads its a and x at once. It reads b and y, and
// changes its targets, only in the next call or in finish().
class Pipeline {
 public:
  static inline const Left zero_left = {};
  static inline const Right zero_right = {};

  template <Update How>
  INLINE void push(const Summands& summands, const Targets& targets) {
    multiply_(waiting_, summands.a, summands.x, spare_);
    waiting_ = {std::exchange(spare_, waiting_.left), summands.b, summands.y, targets};
    multiply_ = multiply_block<How>;
  }

  void finish() {
    push<Update::add_to_both>({&zero_left, &zero_left, &zero_right, &zero_right}, {&nowhere, &nowhere});
  }

 private:
  alignas(4096) static inline Doubled factors[2][block_vectors];
  static inline Product nowhere;  // takes an idle pipeline's product

  Prepared waiting_ = {factors[0], &zero_right, &zero_right, {&nowhere, &nowhere}};
  Doubled* spare_ = factors[1];
  decltype(&multiply_block<Update::add_to_both>) multiply_ = multiply_block<Update::add_to_both>;
};

}  // namespace quantised::aggregated
