// The least value in ranges of a fixed array, for many ranges at a time.
//
// The array is cut into blocks. A range is the end of one block, the start of another, and whole blocks
// between them, which two entries of a sparse table cover. A range inside one block is scanned.
#pragma once

#include "common/io/pages.hpp"

namespace knob {
constexpr int block_size = 32;  // values
}
static_assert(knob::block_size >= 8 && (knob::block_size & (knob::block_size - 1)) == 0,
              "a block is 2^k vectors");

namespace ranges {

using avx2::Words;
using Value = std::uint32_t;

constexpr Value no_value = ~Value{0};
constexpr Words lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

INLINE Words minimum(Words a, Words b) { return Words(_mm256_min_epu32(__m256i(a), __m256i(b))); }

INLINE Words permute(Words x, Words lanes) {
  return Words(_mm256_permutevar8x32_epi32(__m256i(x), __m256i(lanes)));
}

// Lane i becomes the least of lanes 0 to i.
INLINE Words prefix_minima(Words x) {
  x = minimum(x, Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(2, 2, 0, 0))));
  x = minimum(x, Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(1, 1, 1, 0))));
  return minimum(x, permute(x, Words{0, 1, 2, 3, 3, 3, 3, 3}));
}

// Lane i becomes the least of lanes i to 7.
INLINE Words suffix_minima(Words x) {
  x = minimum(x, Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(3, 3, 1, 1))));
  x = minimum(x, Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(3, 2, 2, 2))));
  return minimum(x, permute(x, Words{4, 4, 4, 4, 4, 5, 6, 7}));
}

class Minimum {
 public:
  static constexpr std::size_t most_at_once = 2048;

  // Fill values(), and then call prepare().
  explicit Minimum(std::size_t count)
      : blocks_(count / block + 1),
        values_(blocks_ * block),
        from_start_(blocks_ * block),
        to_end_(blocks_ * block),
        table_(blocks_ * (row_for(blocks_) + 1)) {}

  Value* values() const { return values_.data(); }

  void prepare() {
    for (std::size_t i = 0; i < blocks_; ++i) prepare_block(i * block);
    // An entry of row r is the least value in 2^(r - 1) blocks. Row 0 is for no block at all.
    std::fill_n(row(0), blocks_, no_value);
    for (std::size_t i = 0; i < blocks_; ++i) row(1)[i] = to_end_[i * block];
    for (std::size_t r = 2, half = 1; 2 * half <= blocks_; ++r, half *= 2)
      pair_up(row(r - 1), half, blocks_ - 2 * half + 1, row(r));
  }

  // For up to most_at_once ranges, none of them empty. Range i is from bounds[2i] to bounds[2i + 1] - 1. No
  // branch depends on a range, so the cache misses of many overlap.
  void find(const std::uint32_t* bounds, std::size_t count, Value* least) const {
    std::uint32_t narrow[most_at_once];  // the ranges that lie in one block
    std::size_t narrow_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t first = bounds[2 * i], last = bounds[2 * i + 1] - 1;
      const std::size_t last_block = last / block, next_block = std::min(first / block + 1, last_block);
      const std::size_t r = row_for(last_block - next_block), span = std::size_t{1} << r >> 1;
      const Value of_ends = std::min(to_end_[first], from_start_[last]);
      const Value of_blocks = std::min(row(r)[next_block], row(r)[last_block - span]);
      least[i] = std::min(of_ends, of_blocks);
      narrow[narrow_count] = i;
      narrow_count += first / block == last_block;
    }
    for (std::size_t j = 0; j < narrow_count; ++j) {
      const std::size_t i = narrow[j];
      least[i] = scan(bounds[2 * i], bounds[2 * i + 1]);
    }
  }

 private:
  static constexpr std::size_t block = knob::block_size, lanes = 8;

  // The number of bits in `blocks`.
  static INLINE std::size_t row_for(std::size_t blocks) { return 63 - __builtin_clzll(2 * blocks + 1); }

  INLINE Value* row(std::size_t r) const { return table_.data() + r * blocks_; }

  static void pair_up(const Value* from, std::size_t distance, std::size_t count, Value* to) {
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes)
      avx2::store_anywhere(to + i,
                           _mm256_min_epu32(io::load_bytes(from + i), io::load_bytes(from + i + distance)));
    for (; i < count; ++i) to[i] = std::min(from[i], from[i + distance]);
  }

  INLINE void prepare_block(std::size_t start) {
    Words before = Words{} + no_value, after = before;
    UNROLLED for (std::size_t i = 0; i < block; i += lanes) {
      const std::size_t up = start + i, down = start + block - lanes - i;
      const Words prefixes = minimum(before, prefix_minima(Words(avx2::load(&values_[up]))));
      const Words suffixes = minimum(after, suffix_minima(Words(avx2::load(&values_[down]))));
      avx2::store(&from_start_[up], __m256i(prefixes));
      avx2::store(&to_end_[down], __m256i(suffixes));
      before = permute(prefixes, Words{} + 7);
      after = permute(suffixes, Words{});
    }
  }

  INLINE Value scan(std::uint32_t begin, std::uint32_t end) const {
    const std::uint32_t start = begin / block * block;
    Words least = Words{} + no_value, place = lane_numbers + (start - begin);  // wraps before the range
    UNROLLED for (std::size_t i = 0; i < block; i += lanes, place += lanes) {
      const auto outside = Words(place >= end - begin);
      least = minimum(least, Words(avx2::load(&values_[start + i])) | outside);
    }
    return suffix_minima(least)[0];
  }

  std::size_t blocks_;
  io::Pages<Value> values_, from_start_, to_end_, table_;  // the middle two are minima within a block
};

}  // namespace ranges
