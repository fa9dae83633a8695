// What the two programs that make inputs share.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <pond/random.hpp>
#include <vector>

constexpr std::int64_t greatest_word = 1'000'000'000'000'000'000;

// The keys are `key_count` random multiples of `stride`.
inline void print_input(pond::Random& random, int queries, int percent_reads, int key_count,
                        std::int64_t stride) {
  std::vector<std::int64_t> keys(key_count);
  for (std::int64_t& key : keys) key = stride * random.between(0, greatest_word / stride);
  std::printf("%d\n", queries);
  for (int i = 0; i < queries; ++i) {
    const std::int64_t key = keys[random.below(key_count)];
    if (int(random.below(100)) < percent_reads) {
      std::printf("1 %" PRId64 "\n", key);
    } else {
      std::printf("0 %" PRId64 " %" PRId64 "\n", key, random.between(0, greatest_word));
    }
  }
}
