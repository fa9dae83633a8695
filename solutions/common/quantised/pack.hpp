// Forms the operands of one leaf, the third level of Strassen, a little at a time. The previous leaf takes
// one step per tile, so that the wait for memory hides behind its arithmetic.
#pragma once

#include "common/quantised/strassen.hpp"

namespace knob {
constexpr int pack_ahead = 3;  // tiles by which prefetching leads packing
}

namespace quantised {

constexpr int leaf_count = 7 * plane_count;

// The number of inputs that add up to one entry of a leaf's operand: 1, 2, 4 or 8.
constexpr int terms_of(int leaf, Pair Rule::* operand) {
  return (rules[leaf / 49].*operand).terms() * (rules[leaf / 7 % 7].*operand).terms() *
         (rules[leaf % 7].*operand).terms();
}

// Added to a leaf's A, this makes any sum of that many levels an unsigned byte.
constexpr int full_bias(int leaf) { return -lowest * terms_of(leaf, &Rule::a); }

template <int Size>
struct Operands {
  alignas(4096) std::int8_t a[Size * Size];  // row-major, biased
  std::int8_t b[Size * Size];                // strips as wide as a tile, each a run of steps
};

template <int Size, int Columns, class Sum>
class Packer {
 public:
  // Past the last leaf there is nothing to do.
  Packer(int leaf, Operands<Size>& to) : to_(to), done_(leaf < leaf_count ? 0 : area) {
    leaf %= leaf_count;
    const Rule& rule = rules[leaf % 7];
    a_ = source<Size>(Planes<Sum>::a(leaf / 7), rule.a);
    b_ = source<4 * Size>(Planes<Sum>::b(leaf / 7), rule.b);
    std::memset(bias_, full_bias(leaf), sizeof bias_);
  }

  // What a coming step will read and write.
  static constexpr int wishes = 6;
  INLINE void wish(const void** at) const {
    const unsigned from_a = in_plane<Size>(done_ + lead), from_b = in_plane<4 * Size>(done_ + lead);
    at[0] = a_.first + from_a;
    at[1] = a_.second + from_a;
    at[2] = b_.first + from_b;
    at[3] = b_.second + from_b;
    at[4] = to_.a + done_ + lead;
    at[5] = to_.b + in_strips(done_ + lead);
  }

  INLINE void step() {
    if (done_ == area) return;
    const unsigned at = done_;
    done_ += chunk;
    const unsigned from_a = in_plane<Size>(at), from_b = in_plane<4 * Size>(at);
    std::int8_t* to_a = to_.a + at;
    std::int8_t* to_b = to_.b + in_strips(at);
    UNROLLED for (unsigned i = 0; i < chunk; i += 32) {
      store(to_a + i, _mm256_add_epi8(a_.read(from_a + i), load(bias_)));
      store(to_b + i / step_size * strip_size + i % step_size, b_.read(from_b + i));
    }
  }

  void finish() {
    while (done_ != area) step();
  }

 private:
  static constexpr unsigned area = Size * Size, step_size = 4 * Columns, strip_size = Size * Columns;
  static constexpr unsigned chunk = std::min(128, Size), lead = knob::pack_ahead * chunk;

  struct Source {
    alignas(32) std::int8_t signs[32];
    const std::int8_t *first, *second;
    INLINE __m256i read(unsigned at) const { return signed_sum(first + at, second + at, load(signs)); }
  };

  // A quadrant's rows are Width bytes long, and the plane's twice that.
  template <unsigned Width>
  static INLINE unsigned in_plane(unsigned at) {
    return at + at / Width * Width;
  }

  static INLINE unsigned in_strips(unsigned at) {
    return at % (4 * Size) / step_size * strip_size + at / (4 * Size) * step_size + at % step_size;
  }

  template <unsigned Width>
  static Source source(const std::int8_t* plane, Pair pair) {
    const auto quadrant = [=](int q) { return plane + q / 2 * 2 * area + q % 2 * Width; };
    Source result = {{}, quadrant(pair.first), quadrant(pair.second)};
    std::memset(result.signs, pair.sign, sizeof result.signs);
    return result;
  }

  Source a_, b_;
  alignas(32) std::int8_t bias_[32];
  Operands<Size>& to_;
  unsigned done_;
};

// Lowers unsigned bytes until the least is zero, and returns by how much. Smaller factors saturate less.
inline int lower_to_zero(std::int8_t* bytes, int count) {
  __m256i least = load(bytes);
  for (int i = 0; i < count; i += 32) least = _mm256_min_epu8(least, load(bytes + i));
  alignas(32) std::uint8_t lanes[32];
  store(lanes, least);
  const int amount = *std::min_element(lanes, lanes + 32);
  for (int i = 0; i < count; i += 32)
    store(bytes + i, _mm256_sub_epi8(load(bytes + i), _mm256_set1_epi8(amount)));
  return amount;
}

}  // namespace quantised
