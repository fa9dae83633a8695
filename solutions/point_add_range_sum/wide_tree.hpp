// Prefix sums under additions, in a tree whose nodes have many children.
//
// An entry of a node is the sum of all that was added under the children before it. So a prefix is one entry
// from each level, and an addition is a few masked vectors in each. Sergey Slotin describes this layout as
// the wide segment tree.
#pragma once

#include "common/io/pages.hpp"

namespace knob {
constexpr int node_bits = 3;  // a node has 2^node_bits children
}
static_assert(knob::node_bits >= 2, "a node is whole vectors");

// For fewer than 2^IndexBits values.
template <int IndexBits>
class WideTree {
 public:
  using Sum = std::uint64_t;

  // Starts as zeros. set_first_values() may replace them before any addition.
  WideTree() : entries_(level_start(levels)) {}

  // The lowest level holds the whole prefix sums of these. Call it for each stretch in turn.
  void set_first_values(std::size_t start, const std::uint32_t* values, std::size_t count) {
    Sum sum = entries_[start];
    for (std::size_t i = 0; i < count; ++i) entries_[start + i + 1] = sum += values[i];
  }

  INLINE void add(std::size_t index, Sum amount) {
    UNROLLED for (int level = 0; level < levels; ++level, index /= children) {
      Sum* const node = &entries_[level_start(level) + index / children * children];
      const Sum* const after = masks_.after[index % children];
      const std::size_t width = std::min(children, entries_at(level));
      UNROLLED for (std::size_t i = 0; i < width; i += lanes)
          avx2::store(node + i, __m256i(load(node + i) + (load(after + i) & amount)));
    }
  }

  // Of the values before `end`.
  INLINE Sum prefix(std::size_t end) const {
    Sum sum = 0;
    UNROLLED for (int level = 0; level < levels; ++level, end /= children) sum +=
        entries_[level_start(level) + end];
    return sum;
  }

  // The two lowest levels are too large for the second-level cache.
  INLINE void prefetch(std::size_t index) const {
    __builtin_prefetch(&entries_[index]);
    __builtin_prefetch(&entries_[level_start(1) + index / children]);
  }

 private:
  static constexpr std::size_t children = 1 << knob::node_bits, lanes = 4;
  static constexpr int levels = (IndexBits + knob::node_bits - 1) / knob::node_bits;

  static constexpr std::size_t entries_at(int level) {
    return std::size_t{1} << (IndexBits - level * knob::node_bits);
  }

  static constexpr std::size_t level_start(int level) {
    std::size_t start = 0;
    for (int lower = 0; lower < level; ++lower) start += io::round_up(entries_at(lower), children);
    return start;
  }

  static INLINE io::Longs load(const Sum* from) { return io::Longs(avx2::load(from)); }

  struct Masks {
    alignas(32) Sum after[children][children] = {};
    constexpr Masks() {
      for (std::size_t child = 0; child < children; ++child)
        for (std::size_t later = child + 1; later < children; ++later) after[child][later] = ~Sum{0};
    }
  };
  static constexpr Masks masks_{};  // NOLINT(readability-identifier-naming): a private member

  io::Pages<Sum> entries_;
};
