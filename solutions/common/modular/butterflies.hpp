// Passes over nodes of the tree in roots.hpp, one to three levels at a time. Residues are within 2p on the
// way down, and less than p in size on the way up.
//
// The root's passes are exact: they give biased residues, and take plain ones. All others multiply as
// rough_times() does, and drifts.hpp makes up for that.
#pragma once

#include "common/modular/roots.hpp"
#include "common/pipeline.hpp"

namespace modular {

// Nodes of one level, which lie one after another.
struct Nodes {
  Residue* data;
  std::size_t size;  // of each
  std::size_t first, count;
};

template <bool IsExact>
INLINE Words exact_or_rough_halves(Words x) {
  return IsExact ? halves(x) : halves_of_biased(x);
}

// One level of a pass: `Count` butterflies, of which each `half` in a row belong to one node.
template <int Count>
struct Level {
  Words* x;
  int half;

  INLINE int node(int butterfly) const { return butterfly / half; }
  INLINE Words& low(int butterfly) const { return x[butterfly + node(butterfly) * half]; }
  INLINE Words& high(int butterfly) const { return x[butterfly + node(butterfly) * half + half]; }

  // times() on the high vectors from butterfly `first`, which hold halves. Node j has the root w[Step·j].
  // Each operation is done for all butterflies before the next, as the processor does not look far enough
  // ahead to overlap their chains by itself. The low vectors are shrunk while the last products arrive.
  template <int Step, bool IsExact>
  INLINE void turn_and_shrink(int first, const Twiddle* w) const {
    Words lows[Count];
    UNROLLED for (int i = first; i < Count; ++i) lows[i] =
        in_order(multiply_add(high(i), splat_at(w[Step * node(i)].low)));
    UNROLLED for (int i = first; i < Count; ++i) high(i) =
        in_order(multiply_add(high(i), splat_at(w[Step * node(i)].high)));
    UNROLLED for (int i = first; i < Count; ++i) lows[i] = in_order(exact_or_rough_halves<IsExact>(lows[i]));
    UNROLLED for (int i = first; i < Count; ++i) lows[i] = in_order(over_2_to_the_16(lows[i]));
    UNROLLED for (int i = 0; i < Count; ++i) low(i) = in_order(shrink(low(i)));
    UNROLLED for (int i = first; i < Count; ++i) high(i) += lows[i];
  }
};

// x has a vector from each of the `Radix` parts of node k, and gets one of each descendant. The root needs no
// multiplications by 1. The first levels may be done already, down to one of `FirstWidth` nodes.
template <int Radix, bool IsRoot = false, int FirstWidth = 1>
INLINE void split_vectors(Words* x, const Twiddle* w, std::size_t k) {
  constexpr int count = Radix / 2;
  UNROLLED for (int half = count / FirstWidth; half > 0; half /= 2) {
    const Level<count> level{x, half};
    const int by_one = IsRoot ? half : 0;
    UNROLLED for (int i = 0; i < count; ++i) level.high(i) =
        in_order(i < by_one ? shrink(level.high(i) - bias) : halves_of_biased(level.high(i)));
    level.template turn_and_shrink<1, IsRoot>(by_one, w + k * (count / half));
    UNROLLED for (int i = 0; i < count; ++i) {
      const Words kept = level.low(i), turned = level.high(i);
      level.high(i) = in_order(kept - turned);
      level.low(i) = in_order(kept + turned);
    }
  }
}

// The reverse. It leaves the node `Radix` times too large. The table gives inverses negated, so differences
// are reversed.
template <int Radix, bool IsRoot = false>
INLINE void merge_vectors(Words* x, const Twiddle* w, std::ptrdiff_t mirror_of_k) {
  constexpr int count = Radix / 2;
  UNROLLED for (int half = 1; half <= count; half *= 2) {
    const Level<count> level{x, half};
    const int by_one = IsRoot ? half : 0;
    UNROLLED for (int i = 0; i < count; ++i) {
      const Words left = level.low(i), right = level.high(i);
      level.high(i) =
          in_order(i < by_one ? shrink(left - right) : exact_or_rough_halves<IsRoot>(right - left));
      level.low(i) = in_order(left + right);
    }
    level.template turn_and_shrink<-1, IsRoot>(by_one, w + (mirror_of_k + 1) * (count / half) - 1);
  }
}

// Lets `change` change a vector from each of `Radix` parts, which lie `part` residues apart.
template <int Radix, class Change>
INLINE void change_column(Residue* at, std::size_t part, Change change) {
  Words x[Radix];
  UNROLLED for (int i = 0; i < Radix; ++i) x[i] = load(at + i * part);
  change(x);
  UNROLLED for (int i = 0; i < Radix; ++i) store(at + i * part, x[i]);
}

enum class Way { down, up };

// Replaces each node by its `Radix` descendants, or those by the node.
template <Way Direction, int Radix>
__attribute__((noinline)) void run_pass(Nodes nodes, const Twiddle* roots) {
  const std::size_t part = nodes.size / Radix;
  Residue* node = nodes.data;
  for (std::size_t k = nodes.first; k < nodes.first + nodes.count; ++k, node += Radix * part) {
    const std::ptrdiff_t place = Direction == Way::down ? k : RootTable::mirror(k);
    for (Residue* at = node; at != node + part; at += 8) {
      change_column<Radix>(at, part, [&](Words* x) INLINED {
        if (Direction == Way::down) split_vectors<Radix>(x, roots, place);
        if (Direction == Way::up) merge_vectors<Radix>(x, roots, place);
      });
    }
  }
}

constexpr int root_radix = 8;

// The first pass, from [0, p). `IsShort` says that the upper half is zeros, so that both children of the root
// equal the lower half. `prepare` gets each biased vector first.
template <bool IsShort, class Prepare>
__attribute__((noinline)) void split_root(Residue* data, std::size_t size, const Twiddle* roots,
                                          Prepare prepare) {
  constexpr int filled = IsShort ? root_radix / 2 : root_radix;
  for (std::size_t i = 0; i < size / root_radix; i += 8) {
    change_column<root_radix>(data + i, size / root_radix, [&](Words* x) INLINED {
      UNROLLED for (int j = 0; j < root_radix; ++j) x[j] = j < filled ? prepare(x[j] + bias) : x[j - filled];
      split_vectors<root_radix, true, root_radix / filled>(x, roots, 0);
    });
  }
}

// The last pass, to [0, p).
__attribute__((noinline)) inline void merge_root(Residue* data, std::size_t size, const Twiddle* roots) {
  for (std::size_t i = 0; i < size / root_radix; i += 8) {
    change_column<root_radix>(data + i, size / root_radix, [&](Words* x) INLINED {
      merge_vectors<root_radix, true>(x, roots, RootTable::mirror(0));
      UNROLLED for (int j = 0; j < root_radix; ++j) x[j] = lift<p>(x[j]);
    });
  }
}

}  // namespace modular
