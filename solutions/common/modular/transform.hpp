// Products modulo x^size - 1, by a number-theoretic transform that stops early.
//
// The tree of remainders is cut off at leaves of a few coefficients, which are multiplied by the school
// method. So no butterfly mixes the lanes of a vector, and nothing is ever put in bit-reversed order. The
// walk is depth first: a subtree is split, multiplied and merged while it is in the cache.
#pragma once

#include "common/modular/leaves.hpp"

namespace knob {
constexpr int ntt_radix = 8;      // of a pass
constexpr int ntt_block = 32768;  // residues in a subtree that is walked level by level, at most
}  // namespace knob
static_assert(knob::ntt_radix == 2 || knob::ntt_radix == 4 || knob::ntt_radix == 8,
              "a pass must fit the registers");
static_assert(knob::ntt_block >= knob::ntt_radix * knob::ntt_leaf,
              "a block needs a whole pass above its leaves");

namespace modular {

class Transform {
 public:
  static constexpr std::size_t least_size = 2 * root_radix * knob::ntt_leaf;

  // `size` is a power of two, from least_size to 2^26. Arrays have that many residues, and start a multiple
  // of 32 bytes.
  explicit Transform(std::size_t size)
      : size_(size), roots_(size / knob::ntt_leaf / 2), drifts_(size / knob::ntt_leaf) {}

  // Replaces b by its leaves. It has `count` coefficients in [0, p), and zeros after them. They are scaled,
  // to undo the factors that the leaves' products and the merges will leave.
  void forward(Residue* b, std::size_t count) const {
    const Residue leaves = size_ / knob::ntt_leaf, inverse = p - (p - 1) / leaves;
    const Twiddle scale = as_twiddle(product(word, inverse));
    start(b, count, [&](Words x) INLINED { return times(halves_of_biased(x), scale) + bias; });
    for (std::size_t k = 0; k < root_radix; ++k) descend(child_of_root(b, k));
  }

  // Replaces a, which is as b was, by its product with b, in [0, p).
  void multiply(Residue* a, std::size_t count, const Residue* leaves_of_b) const {
    start(a, count, [&](Words x) INLINED { return x; });
    for (std::size_t k = 0; k < root_radix; ++k) multiply_below(child_of_root(a, k), leaves_of_b);
    merge_root(a, size_, roots_.w());
  }

 private:
  template <class Prepare>
  void start(Residue* data, std::size_t count, Prepare prepare) const {
    (count <= size_ / 2 ? split_root<true, Prepare> : split_root<false, Prepare>)(data, size_, roots_.w(),
                                                                                  prepare);
  }

  Nodes child_of_root(Residue* data, std::size_t k) const {
    return {data + k * size_ / root_radix, size_ / root_radix, k, 1};
  }

  // The levels that whole passes would leave over are done first.
  static std::size_t radix_at(std::size_t size) {
    const int levels = __builtin_ctzll(size / knob::ntt_leaf),
              levels_of_pass = __builtin_ctz(knob::ntt_radix);
    return std::size_t{2} << (levels - 1) % levels_of_pass;
  }

  template <Way Direction>
  void pass(Nodes nodes) const {
    const std::size_t radix = radix_at(nodes.size);
    if (radix == 2) run_pass<Direction, 2>(nodes, roots_.w());
    if (radix == 4) run_pass<Direction, 4>(nodes, roots_.w());
    if (radix == 8) run_pass<Direction, 8>(nodes, roots_.w());
  }

  // Visits small nodes all together, and large ones one at a time.
  template <class Visit>
  static void for_children(Nodes nodes, Visit visit) {
    const std::size_t radix = radix_at(nodes.size), size = nodes.size / radix, count = nodes.count * radix;
    const std::size_t together = nodes.size <= knob::ntt_block ? count : 1;
    for (std::size_t i = 0; i < count; i += together)
      visit(Nodes{nodes.data + i * size, size, nodes.first * radix + i, together});
  }

  void descend(Nodes nodes) const {
    if (nodes.size == knob::ntt_leaf) return;
    pass<Way::down>(nodes);
    for_children(nodes, [&](Nodes below) { descend(below); });
  }

  void multiply_below(Nodes nodes, const Residue* leaves_of_b) const {
    if (nodes.size == knob::ntt_leaf) {
      multiply_leaves(nodes, leaves_of_b + nodes.first * knob::ntt_leaf, roots_.w(),
                      drifts_.of_leaves(nodes.first, nodes.count, roots_.w()));
      return;
    }
    pass<Way::down>(nodes);
    for_children(nodes, [&](Nodes below) { multiply_below(below, leaves_of_b); });
    pass<Way::up>(nodes);
  }

  std::size_t size_;
  RootTable roots_;
  mutable Drifts<knob::ntt_block / knob::ntt_leaf> drifts_;
};

}  // namespace modular
