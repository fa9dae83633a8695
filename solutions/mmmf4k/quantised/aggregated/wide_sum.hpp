// The sum of a whole row or column of blocks. It outgrows a byte, so it is kept as two digits.
#pragma once

#include "mmmf4k/quantised/aggregated/blocks.hpp"

namespace quantised::aggregated {

// With six bits to the low digit, the digits of two sums can be added as bytes, and their products with any
// factor cannot saturate.
constexpr int digit_bits = 6;

// low + 2^digit_bits · high. The digits are signed if the block is.
template <class Block>
class WideSum {
 public:
  Block low, high;

  // Becomes the sum of `count` blocks, a multiple of four up to 32, which lie `stride` blocks apart.
  void assign(const Block* blocks, int count, int stride = 1) {
    constexpr int at_once = 4;
    Lanes even[block_vectors] = {},
          odd[block_vectors] = {};  // sums of the bytes at even places, and at odd ones
    for (int first = 0; first < count; first += at_once, blocks += at_once * stride) {
      for (int v = 0; v < block_vectors; ++v) {
        Lanes even_sum = even[v], odd_sum = odd[v];
        UNROLLED for (int n = 0; n < at_once; ++n) {
          even_sum += weighted_pairs(blocks[n * stride].vectors[v], 0x0001);
          odd_sum += weighted_pairs(blocks[n * stride].vectors[v], 0x0100);
        }
        even[v] = even_sum, odd[v] = odd_sum;
      }
    }
    for (int v = 0; v < block_vectors; ++v) split(v, even[v], odd[v]);
  }

 private:
  using Lanes = short __attribute__((vector_size(vector_bytes)));

  static INLINE Lanes weighted_pairs(__m256i bytes, short two_weights) {
    const __m256i weights = _mm256_set1_epi16(two_weights);
    return Lanes(Block::is_signed ? _mm256_maddubs_epi16(weights, bytes)
                                  : _mm256_maddubs_epi16(bytes, weights));
  }

  INLINE void split(int v, Lanes even, Lanes odd) {
    constexpr short radix = 1 << digit_bits;
    constexpr short half = Block::is_signed ? radix / 2 : 0;  // centres the low digit on zero
    const Lanes even_high = (even + half) >> digit_bits, odd_high = (odd + half) >> digit_bits;
    high.vectors[v] = interleave(even_high, odd_high);
    low.vectors[v] = interleave(even - even_high * radix, odd - odd_high * radix);
  }

  static INLINE __m256i interleave(Lanes even, Lanes odd) {
    return __m256i((Shorts(even) & 0xff) | Shorts(odd) << 8);
  }
};

}  // namespace quantised::aggregated
