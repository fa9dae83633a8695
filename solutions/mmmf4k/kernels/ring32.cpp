// Strassen with 32-bit sums: the method of duck.ac's record entry, on the same driver as ring16.
#include "mmmf4k/quantised/leaves.hpp"
#include "mmmf4k/quantised/product.hpp"
#include "mmmf4k/quantised/tile32.hpp"

namespace knob {
constexpr bool paired = true;       // add two results in 16 bits before widening them
constexpr int rows = 4;             // register tile height
constexpr int columns = 16;         // register tile width
constexpr int unroll = 16;          // steps of four terms per loop pass
constexpr int memory_operands = 1;  // vectors of B per step that are not kept in a register
}  // namespace knob
static_assert(knob::columns == 16 || knob::columns == 32, "a tile is 16 or 32 columns wide");
static_assert(knob::unroll >= 2 && 128 % knob::unroll == 0,
              "the unrolling must be whole pairs and divide the leaf");
static_assert(knob::memory_operands >= 0 && knob::memory_operands <= knob::columns / 8,
              "a step has one vector of B per 8 columns");
// Sums, the constant 1, and for each step of a pair its vectors of B, a factor and a product.
static_assert(knob::rows > 0 &&
                  knob::rows * knob::columns / 8 + 1 +
                          (1 + knob::paired) * (knob::columns / 8 - knob::memory_operands + 2) <=
                      16,
              "the tile must fit 16 registers");

using Tile = quantised::Tile32<knob::paired, knob::rows, knob::columns, knob::unroll, knob::memory_operands>;
template <int N>
using Products = quantised::Leaves<N, Tile>;

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  quantised::multiply<Products>(n, a, b, c);
}
