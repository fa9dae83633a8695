// Strassen modulo 2^16. The identities hold in any ring, so sums may wrap freely: only the final value must
// fit, and the audit repairs the rare row where one does not.
#include "common/quantised/product.hpp"

namespace knob {
constexpr int rows = 3;             // register tile height
constexpr int columns = 32;         // register tile width
constexpr int unroll = 16;          // steps of four terms per loop pass
constexpr int memory_operands = 2;  // vectors of B per step that are not kept in a register
}  // namespace knob
static_assert(knob::columns == 16 || knob::columns == 32, "a tile is 16 or 32 columns wide");
static_assert(knob::unroll > 0 && 32 % knob::unroll == 0, "the unrolling must divide a quarter of the leaf");
static_assert(knob::memory_operands >= 0 && knob::memory_operands <= knob::columns / 8,
              "a step has one vector of B per 8 columns");
static_assert(knob::rows > 0 && (knob::rows + 1) * knob::columns / 8 - knob::memory_operands + 2 <= 16,
              "the tile must fit 16 registers");

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  using Tile = quantised::Tile<quantised::Adding::wrapping, knob::rows, knob::columns, knob::unroll,
                               knob::memory_operands>;
  quantised::multiply<Tile>(n, a, b, c);
}
