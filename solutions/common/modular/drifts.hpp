// What the rough butterflies of butterflies.hpp get wrong.
//
// A rough product by w gives w·(x - bias) - 1/2, whatever x is. So if all coefficients of a node are too
// large by one *drift*, so are those of each child, and the drifts do not depend on the data. They take one
// number for a leaf, where exact products would take an operation or two for each vector on each level.
#pragma once

#include "common/modular/twiddle.hpp"
#include "common/pipeline.hpp"

namespace modular {

// Of leaves that lie side by side.
struct LeafDrifts {
  const Residue* down;  // what the splits have added to each coefficient; within p
  const Residue* up;    // what to add to each, so that the merges come out right; within p/2
};

// For a tree whose passes are exact down to the level of eight nodes, and rough from there.
template <std::size_t MostLeavesAtOnce>
class Drifts {
 public:
  // Going up, the children of a node with drift f need (f ± (w·(f + 1/2) - bias)) / 2. So that nothing is
  // halved, the drifts of a level are held times `scale`, which doubles to become 1 at the leaves.
  explicit Drifts(std::size_t leaves) : levels_(__builtin_ctzll(leaves / lanes)) {
    constexpr Residue one_half = (p + 1) / 2;
    Residue scale = 1;
    for (int height = 1; height <= levels_; ++height) {
      scale = product(scale, one_half);
      addends_[height] = {nearest_zero((product(scale, one_half) + bias) % p),
                          nearest_zero((one_half + p - product(scale, bias)) % p)};
    }
  }

  // `count` is a power of two that divides `first`. The result lasts until the next call.
  LeafDrifts of_leaves(std::size_t first, std::size_t count, const Twiddle* roots) {
    store(down_, splat(bias));
    store(up_, Words{});
    std::size_t first_held = 0;
    for (int height = levels_; height > 0; --height) {
      const std::size_t first_parent = (first >> height) / lanes * lanes;
      const std::size_t vectors = std::max<std::size_t>((count >> height) / lanes, 1);
      replace_by_children(first_parent - first_held, vectors, roots + first_parent, addends_[height]);
      first_held = 2 * first_parent;
    }
    return {down_ + first - first_held, up_ + first - first_held};
  }

 private:
  static constexpr std::size_t lanes = 8;
  static constexpr int most_levels = 23;

  // What turns a rough product into that of the formula above.
  struct Addends {
    Residue before, after;
  };

  struct Parents {
    Words down, up;
    Words w_low, w_high;
  };

  struct Turned {
    Words down, up;
    Words down_turned, up_turned;
  };

  // In the order 0, 1, 4, 5, 2, 3, 6, 7, in which one shuffle gathers the twiddles.
  INLINE Parents load_parents(std::size_t at, const Twiddle* w) const {
    const auto reordered = [&](const Residue* from) INLINED {
      return Words(_mm256_permute4x64_epi64(__m256i(load(from)), _MM_SHUFFLE(3, 1, 2, 0)));
    };
    const auto first_four = __m256(avx2::load(w)), last_four = __m256(avx2::load(w + lanes / 2));
    return {reordered(down_ + at), reordered(up_ + at),
            Words(_mm256_shuffle_ps(first_four, last_four, _MM_SHUFFLE(2, 0, 2, 0))),
            Words(_mm256_shuffle_ps(first_four, last_four, _MM_SHUFFLE(3, 1, 3, 1)))};
  }

  static INLINE void store_children(Residue* to, Words left, Words right) {
    store(to, Words(_mm256_unpacklo_epi32(__m256i(left), __m256i(right))));
    store(to + lanes, Words(_mm256_unpackhi_epi32(__m256i(left), __m256i(right))));
  }

  // The parents are held from `start`, and their children from 0. So the last ones come first.
  INLINE void replace_by_children(std::size_t start, std::size_t vectors, const Twiddle* w, Addends addends) {
    const auto parent_at = [&](std::size_t step) { return (vectors - 1 - step) * lanes; };
    const Words before = splat(addends.before), after = splat(addends.after);
    avx2::pipeline(
        vectors,
        [&](std::size_t step) INLINED { return load_parents(start + parent_at(step), w + parent_at(step)); },
        [&](const Parents& x) INLINED {
          return Turned{x.down, x.up, in_order(rough_times(x.down, x.w_low, x.w_high)),
                        in_order(shrink(rough_times(x.up + before, x.w_low, x.w_high) + after))};
        },
        [&](std::size_t step, const Turned& x) INLINED {
          const std::size_t at = 2 * parent_at(step);
          store_children(down_ + at, shrink(x.down + x.down_turned), shrink(x.down - x.down_turned));
          store_children(up_ + at, within_half_p(x.up + x.up_turned), within_half_p(x.up - x.up_turned));
        });
  }

  int levels_;
  Addends addends_[most_levels + 1];  // by the height above the leaves
  alignas(32) Residue down_[std::max(MostLeavesAtOnce, 2 * lanes)];
  alignas(32) Residue up_[std::max(MostLeavesAtOnce, 2 * lanes)];
};

}  // namespace modular
