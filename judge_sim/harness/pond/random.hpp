// The random numbers of drivers and generators; docs/reference/problems.md describes them.
#pragma once

#include <cstdint>

namespace pond {

// SplitMix64 (Steele, Lea and Flood): the same numbers from the same seed on every machine.
class Random {
 public:
  // Gives a number from low to high.
  using Chooser = std::int64_t (*)(std::int64_t low, std::int64_t high);

  explicit Random(std::uint64_t seed) : state_(seed) {}

  // Every draw is the chooser's, which is how `pond stress` steers a generator.
  static Random steered_by(Chooser choose) {
    Random random(0);
    random.choose_ = choose;
    return random;
  }

  // Any 64 bits.
  std::uint64_t next() {
    if (choose_) return choose_(INT64_MIN, INT64_MAX);
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // From low to high, with both ends. Low must not be above high.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    if (choose_) return choose_(low, high);
    const auto first = static_cast<std::uint64_t>(low);
    const auto count = static_cast<__uint128_t>(static_cast<std::uint64_t>(high) - first) + 1;
    return static_cast<std::int64_t>(first + static_cast<std::uint64_t>(next() * count >> 64));
  }

  // From 0 to bound - 1.
  std::uint32_t below(std::uint32_t bound) {
    if (choose_) return bound == 0 ? 0 : choose_(0, bound - 1);
    return (next() >> 32) * bound >> 32;
  }

  // From low up to high, without high.
  double uniform(double low, double high) {
    constexpr std::int64_t steps = std::int64_t{1} << 53;
    const auto step = choose_ ? choose_(0, steps - 1) : static_cast<std::int64_t>(next() >> 11);
    return low + (high - low) * 0x1p-53 * static_cast<double>(step);
  }

  template <class Iterator>
  void shuffle(Iterator first, Iterator last) {
    for (; last - first > 1; ++first) {
      const Iterator other = first + between(0, last - first - 1);
      const auto item = *other;
      *other = *first;
      *first = item;
    }
  }

 private:
  std::uint64_t state_;
  Chooser choose_ = nullptr;
};

}  // namespace pond
