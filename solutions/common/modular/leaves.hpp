// Products of the leaves of the transform, by the school method.
//
// Modulo x^leaf - r, the product with b is a convolution with a *signal*: r·b followed by b.
#pragma once

#include "common/modular/butterflies.hpp"
#include "common/modular/drifts.hpp"

namespace knob {
constexpr int ntt_leaf = 8;  // coefficients at which splitting stops
}
static_assert(knob::ntt_leaf >= 8 && (knob::ntt_leaf & (knob::ntt_leaf - 1)) == 0, "a leaf is 2^k vectors");

namespace modular {

// Many signals are stored before any is used, since a load that spans two recent stores would wait for them.
class LeafBatch {
 public:
  static constexpr std::size_t leaf = knob::ntt_leaf, most_leaves = 32;

  explicit LeafBatch(std::size_t leaves) : leaves_(leaves) {}

  // Takes the drifts off pairs of siblings, and brings them within p.
  INLINE void prepare(const Residue* a, const Residue* b, const Twiddle* parent_roots,
                      const Residue* drifts) {
#pragma GCC unroll 2
    for (std::size_t pair = 0; pair < leaves_ / 2; ++pair) {
      avx2::prefetch<2 * leaf * sizeof *b>(b + 2 * (most_leaves + pair) * leaf);
      UNROLLED for (std::size_t v = 0; v < 2 * vectors; ++v) {
        const bool is_right = v >= vectors;
        const std::size_t index = 2 * pair + is_right, start = v % vectors * 8;
        const Words drift = splat_at(drifts[index]);
        const Words x = shrink(load(b + index * leaf + start)) - drift;
        const Words turned = times(halves(x), parent_roots[pair]);
        store(taps_[index] + start, shrink(shrink(load(a + index * leaf + start)) - drift));
        store(signals_[index] + start, is_right ? -turned : turned);
        store(signals_[index] + leaf + start, shrink(x));
      }
    }
  }

  // The products are divided by 2^32, gain their drifts, and are less than p in size.
  INLINE void multiply(Residue* result, const Residue* drifts) const {
    struct Reducing {
      Words high;
      Products multiples;
    };
    avx2::pipeline(
        leaves_ * vectors,
        [&](std::size_t v) INLINED { return sums_of_eight(taps_[v / vectors], signal_at(v)); },
        [&](Products sums)
            INLINED { return Reducing{in_order(shrink(high_words(sums))), matching_multiples(sums)}; },
        [&](std::size_t v, Reducing x) INLINED {
          Words sum = shrink(x.high + splat_at(drifts[v / vectors]) - high_words(x.multiples));
          for (std::size_t i = 8; i < leaf; i += 8)
            sum = shrink(sum + convolve_eight(taps_[v / vectors] + i, signal_at(v) - i));
          store(result + 8 * v, swap_lanes(sum));
        });
  }

 private:
  static constexpr std::size_t vectors = leaf / 8;

  INLINE const Residue* signal_at(std::size_t v) const {
    return signals_[v / vectors] + leaf + v % vectors * 8;
  }

  alignas(64) Residue taps_[most_leaves][leaf];
  alignas(64) Residue signals_[most_leaves][2 * leaf];
  std::size_t leaves_;
};

// Replaces each leaf of a by its product with that of b, divided by 2^32.
__attribute__((noinline)) inline void multiply_leaves(Nodes a, const Residue* b, const Twiddle* roots,
                                                      LeafDrifts drifts) {
  const std::size_t at_once = std::min(a.count, LeafBatch::most_leaves);
  for (std::size_t i = 0; i < a.count; i += at_once) {
    const std::size_t start = i * knob::ntt_leaf;
    LeafBatch batch(at_once);
    batch.prepare(a.data + start, b + start, roots + (a.first + i) / 2, drifts.down + i);
    batch.multiply(a.data + start, drifts.up + i);
  }
}

}  // namespace modular
