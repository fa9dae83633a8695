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

  // Becomes the sum of `count` blocks, an even number up to 32, which lie `stride` blocks apart.
  void assign(const Block* blocks, int count, int stride = 1) {
    constexpr int width = 4;  // vectors summed at a time
    for (int first = 0; first < block_vectors; first += width) {
      Lanes even[width] = {}, odd[width] = {};  // sums of the bytes at even places, and at odd ones
      for (int n = 0; n < count; n += 2) {
        const Block &one = blocks[n * stride], &other = blocks[(n + 1) * stride];
        UNROLLED for (int v = 0; v < width; ++v) {
          // A plane's entries have four terms at most, so two of them still fit a byte.
          const __m256i bytes = _mm256_add_epi8(one.vectors[first + v], other.vectors[first + v]);
          even[v] += weighted_pairs(bytes, 0x0001);
          odd[v] += weighted_pairs(bytes, 0x0100);
        }
      }
      UNROLLED for (int v = 0; v < width; ++v) split(first + v, even[v], odd[v]);
    }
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
