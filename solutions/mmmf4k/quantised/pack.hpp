// Forms a leaf's operands, the third level of Strassen. The previous leaf packs a chunk after each tile, so
// that the wait for memory hides behind its arithmetic.
#pragma once

#include "mmmf4k/quantised/strassen.hpp"

namespace quantised {

// How many inputs add up to one entry of a leaf's operand: 1, 2, 4 or 8.
constexpr int terms_of(int leaf, Pair Rule::* operand) {
  return plane_terms(leaf / rule_count, operand) * rule_terms(leaf % rule_count, operand);
}

// Makes every entry of a leaf's A an unsigned byte.
constexpr int full_bias(int leaf) { return -lowest * terms_of(leaf, &Rule::a); }

template <int Size>
struct Operands {
  static_assert(Size > 0 && knob::levels <= 32, "a sum of eight values must fit a byte");
  alignas(4096) Byte a[Size * Size];  // row-major, biased
  Byte b[Size * Size];                // strip after strip, as drawn in tile.hpp
};

template <int Size, int Columns, class Planes>
class Packer {
 public:
  Packer(int leaf, Operands<Size>& to)
      : a_(Planes::a(leaf / rule_count), rules[leaf % rule_count].a),
        b_(Planes::b(leaf / rule_count), rules[leaf % rule_count].b),
        bias_(_mm256_set1_epi8(full_bias(leaf))),
        to_(&to) {}

  static constexpr int source_count = 4;  // two quadrants each of A and B

  // Lists the addresses that a coming call of advance() will read.
  INLINE void list_sources(const void** list) const {
    constexpr int lead = 3 * chunk;
    a_.locate(done_ + lead, list);
    b_.locate(done_ + lead, list + 2);
  }

  // Packs a chunk of each operand. False once there is nothing left to do.
  INLINE bool advance() {
    const std::size_t at = done_;
    if (at == area) return false;
    done_ += chunk;
    __m256i a[vectors], b[vectors];
    a_.read(at, a);
    b_.read(at, b);
    Byte* to_a = to_->a + at;
    Byte* to_b = to_->b + in_strips(at % b_row_bytes) + at / b_row_bytes * step_bytes;
    UNROLLED for (int v = 0; v < vectors; ++v) {
      store(to_a + vector_bytes * v, _mm256_add_epi8(a[v], bias_));
      store(to_b + in_strips(vector_bytes * v), b[v]);
    }
    return true;
  }

 private:
  static constexpr int area = Size * Size, chunk = std::min(128, Size), vectors = chunk / vector_bytes;
  static constexpr int b_row_bytes = terms_per_step * Size;    // a step of the whole operand
  static constexpr int step_bytes = terms_per_step * Columns;  // a step of one strip

  // Where byte `at` of B's first step goes.
  static INLINE std::size_t in_strips(std::size_t at) {
    return at / step_bytes * Size * Columns + at % step_bytes;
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
    static int corner(int q) { return row_of(q) * 2 * area + column_of(q) * Width; }
    INLINE void locate(std::size_t at, const void** both) const {
      both[0] = first + at + at / Width * Width;
      both[1] = second + at + at / Width * Width;
    }
    INLINE void read(std::size_t at, __m256i* sums) const {
      at += at / Width * Width;
      UNROLLED for (int i = 0; i < chunk; i += vector_bytes) {
        sums[i / vector_bytes] = signed_sum(first + at + i, second + at + i, signs);
      }
    }
  };

  Source<Size> a_;
  Source<b_row_bytes> b_;
  __m256i bias_;
  Operands<Size>* to_;
  std::size_t done_ = 0;
};

// Lowers unsigned bytes until the least is zero, and returns by how much.
inline int lower_to_zero(Byte* bytes, int count) {
  __m256i least = load(bytes);
  for (int i = 0; i < count; i += vector_bytes) least = _mm256_min_epu8(least, load(bytes + i));
  const auto* lanes = reinterpret_cast<const unsigned char*>(&least);
  const int by = *std::min_element(lanes, lanes + vector_bytes);
  for (int i = 0; i < count; i += vector_bytes)
    store(bytes + i, _mm256_sub_epi8(load(bytes + i), _mm256_set1_epi8(by)));
  return by;
}

}  // namespace quantised
