// The roots of unity that a transform multiplies by.
#pragma once

#include "common/io/pages.hpp"
#include "common/modular/twiddle.hpp"

namespace modular {

// The transform is a binary tree of remainders. Node k of any level is a polynomial modulo x^2n - w[k]^2; its
// children 2k and 2k + 1 are the remainders modulo x^n - w[k] and x^n + w[k]. So w[0] = 1, w[2k]^2 = w[k] and
// w[2k + 1]^2 = -w[k]. One table serves every level, and a node has the same root in all of its butterflies.
class RootTable {
 public:
  // 1 / w[k] = -w[mirror(k)], and mirror(2k + 1) = 2·mirror(k) = mirror(2k) - 1. It is the same place,
  // counted from the other end of [2^j, 2^(j+1)). Entries before the first make both rules hold for node 0
  // and two levels below it.
  static INLINE std::ptrdiff_t mirror(std::size_t k) {
    return k == 0 ? -1 : std::ptrdiff_t(k ^ (~0ULL >> 1 >> __builtin_clzll(k)));
  }

  // `count` is a power of two, and at least 4. For k < 2^j, w[2^j + k] = w[2^j] · w[k].
  explicit RootTable(std::size_t count) : memory_(per_vector + count) {
    Twiddle* const w = memory_.data() + per_vector;
    const Residue first[per_vector] = {1, root_at(1), root_at(2), product(root_at(1), root_at(2))};
    std::transform(first, first + per_vector, w, as_twiddle);
    w[-1] = as_twiddle(p - 1);
    for (std::ptrdiff_t k = 1; k < std::ptrdiff_t{per_vector}; ++k) w[-1 - k] = w[mirror(k)];

    for (std::size_t known = per_vector; known < count; known *= 2) {
      const Twiddle step = as_twiddle(root_at(known));
      for (std::size_t k = 0; k < known; k += per_vector) {
        const Words next = times(regroup(Words(avx2::load(w + k))), step);
        avx2::store(w + known + k, __m256i(regroup(halves(lower<p>(lift<2 * p>(next + p / 2)) - p / 2))));
      }
    }
  }

  const Twiddle* w() const { return memory_.data() + per_vector; }

 private:
  static constexpr std::size_t per_vector = sizeof(Words) / sizeof(Twiddle);

  // w[2^j], which has order 2^(j+2).
  static Residue root_at(std::size_t power_of_two) { return power(generator, (p - 1) / (4 * power_of_two)); }

  // From twiddles to the halves of u and of v, and back.
  static INLINE Words regroup(Words x) {
    constexpr int order = _MM_SHUFFLE(3, 1, 2, 0);
    return Words(_mm256_shufflehi_epi16(_mm256_shufflelo_epi16(__m256i(x), order), order));
  }

  io::Pages<Twiddle> memory_;
};

}  // namespace modular
