// A map from 64-bit keys to 64-bit values that no input can make slow.
//
// Keys are hashed by simple tabulation, from tables that are new in each run. Patrascu and Thorup show that
// linear probing then takes constant expected time for any set of keys.
#pragma once

#include "common/io/pages.hpp"

namespace knob {
constexpr int percent_full = 66;  // at most
}
static_assert(knob::percent_full > 0 && knob::percent_full < 100, "probing ends at a free slot");

class HashTable {
 public:
  // One cache line. Its slots fill in order, and a key is stored inverted, so that zeros are free slots.
  struct Bucket {
    static constexpr int slots = 4;
    std::uint64_t inverted_keys[slots], values[slots];
  };

  // For up to `most_keys` keys, of which none is 2^64 - 1. Every value starts as 0.
  HashTable(std::size_t most_keys, std::uint64_t seed)
      : count_(most_keys * 100 / knob::percent_full / Bucket::slots + 1), buckets_(count_) {
    for (auto& table : tables_)
      for (std::uint32_t& entry : table) entry = split_mix(seed) >> 32;
  }

  // Where the search for a key starts.
  INLINE Bucket* home(std::uint64_t key) const {
    std::uint32_t hash = 0;
    UNROLLED for (const auto& table : tables_) {
      hash ^= table[key % table_size];
      key /= table_size;
    }
    return &buckets_[hash * count_ >> 32];
  }

  // Returns the key's value, and replaces it if `is_write` is 1 and not 0. Only a full bucket makes it
  // branch.
  INLINE std::uint64_t exchange(Bucket* bucket, std::uint64_t key, std::uint64_t value,
                                std::uint64_t is_write) {
    unsigned fitting = 0;
    while ((fitting = fitting_slots(*bucket, key)) == 0)
      bucket = bucket == &buckets_[count_ - 1] ? buckets_.data() : bucket + 1;
    const std::size_t slot = _tzcnt_u32(fitting);
    const std::uint64_t old = bucket->values[slot], written = -is_write;
    bucket->inverted_keys[slot] |= ~key & written;
    bucket->values[slot] = old ^ ((old ^ value) & written);
    return old;
  }

 private:
  static constexpr std::size_t table_size = 256, table_count = sizeof(std::uint64_t);

  // SplitMix64, by Steele, Lea and Flood.
  static std::uint64_t split_mix(std::uint64_t& state) {
    std::uint64_t z = state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  // A bit for each slot that holds the key or is free.
  static INLINE unsigned fitting_slots(const Bucket& bucket, std::uint64_t key) {
    const auto stored = io::Longs(avx2::load(bucket.inverted_keys));
    return _mm256_movemask_pd(__m256d((stored == ~key) | (stored == 0)));
  }

  std::size_t count_;
  io::Pages<Bucket> buckets_;
  std::uint32_t tables_[table_count][table_size];
};
