// Forms a leaf's operands, the third level of Strassen. The previous leaf takes one step per tile, so that
// the wait for memory hides behind its arithmetic.
#pragma once

#include "common/quantised/strassen.hpp"

namespace quantised {

constexpr int leaf_count = 7 * plane_count;

// How many inputs add up to one entry of a leaf's operand: 1, 2, 4 or 8.
constexpr int terms_of(int leaf, Pair Rule::* operand) {
  int terms = 1;
  for (int place = 1; place < leaf_count; place *= 7)
    terms *= (rules[leaf / place % 7].*operand).sign ? 2 : 1;
  return terms;
}

// Makes every entry of a leaf's A an unsigned byte.
constexpr int full_bias(int leaf) { return -lowest * terms_of(leaf, &Rule::a); }

template <int Size>
struct Operands {
  alignas(4096) Byte a[Size * Size];  // row-major, biased
  Byte b[Size * Size];                // strips as wide as a tile, each a run of steps
};

template <int Size, int Columns, class Sum>
class Packer {
 public:
  Packer(int leaf, Operands<Size>& to)
      : a_(Planes<Sum>::a(leaf / 7), rules[leaf % 7].a),
        b_(Planes<Sum>::b(leaf / 7), rules[leaf % 7].b),
        bias_(_mm256_set1_epi8(full_bias(leaf))),
        to_(&to) {}

  // Four addresses that a coming step will read.
  INLINE void wish(const void** at) const {
    a_.locate(done_ + 3 * chunk, at);
    b_.locate(done_ + 3 * chunk, at + 2);
  }

  // False once there is nothing left to do.
  INLINE bool step() {
    const std::size_t at = done_;
    if (at == area) return false;
    done_ += chunk;
    __m256i a[chunk / 32], b[chunk / 32];
    a_.read(at, a);
    b_.read(at, b);
    Byte* to_a = to_->a + at;
    Byte* to_b = to_->b + in_strips(at % (4 * Size)) + at / (4 * Size) * step_size;
    UNROLLED for (int v = 0; v < chunk / 32; ++v) {
      store(to_a + 32 * v, _mm256_add_epi8(a[v], bias_));
      store(to_b + in_strips(32 * v), b[v]);
    }
    return true;
  }

 private:
  static constexpr int area = Size * Size, step_size = 4 * Columns, chunk = std::min(128, Size);
  static INLINE std::size_t in_strips(std::size_t at) {
    return at / step_size * Size * Columns + at % step_size;
  }

  // Two quadrants of a plane, whose rows are 2 · Width bytes long.
  template <int Width>
  struct Source {
    __m256i signs;
    const Byte *first, *second;

    Source(const Byte* plane, Pair pair)
        : signs(_mm256_set1_epi8(pair.sign)),
          first(plane + corner(pair.first)),
          second(plane + corner(pair.second)) {}
    static int corner(int q) { return q / 2 * 2 * area + q % 2 * Width; }
    INLINE void locate(std::size_t at, const void** both) const {
      both[0] = first + at + at / Width * Width;
      both[1] = second + at + at / Width * Width;
    }
    INLINE void read(std::size_t at, __m256i* sums) const {
      at += at / Width * Width;
      UNROLLED for (int i = 0; i < chunk; i += 32) sums[i / 32] =
          signed_sum(first + at + i, second + at + i, signs);
    }
  };

  Source<Size> a_;
  Source<4 * Size> b_;
  __m256i bias_;
  Operands<Size>* to_;
  std::size_t done_ = 0;
};

// Lowers unsigned bytes until the least is zero, and returns by how much.
inline int lower_to_zero(Byte* bytes, int count) {
  __m256i least = load(bytes);
  for (int i = 0; i < count; i += 32) least = _mm256_min_epu8(least, load(bytes + i));
  const auto* lanes = reinterpret_cast<const unsigned char*>(&least);
  const int by = *std::min_element(lanes, lanes + 32);
  for (int i = 0; i < count; i += 32)
    store(bytes + i, _mm256_sub_epi8(load(bytes + i), _mm256_set1_epi8(by)));
  return by;
}

}  // namespace quantised
