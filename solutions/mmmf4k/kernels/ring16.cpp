// Strassen modulo 2^16. The identities hold in any ring, so sums may wrap freely: only the final value must
// fit, and the audit repairs the rare row where one does not.
#include "common/quantised/product.hpp"
#include "common/quantised/tile16.hpp"

namespace knob {
constexpr int rows = 3;             // register tile height
constexpr int columns = 32;         // register tile width
constexpr int unroll = 16;          // steps of four terms per loop pass
constexpr int memory_operands = 2;  // vectors of B per step that are not kept in a register
static_assert(columns == 16 || columns == 32, "a tile is 16 or 32 columns wide");
static_assert(unroll > 0 && 128 % unroll == 0, "the unrolling must divide the leaf");
static_assert(memory_operands >= 0 && memory_operands <= columns / 8, "B has a vector per 8 columns");
static_assert(rows > 0 && rows * columns <= 96 && (rows + 1) * columns / 8 - memory_operands <= 14,
              "the tile must fit the registers");
}  // namespace knob

void matrix_multiply(int n, const float* a, const float* b, float* c) {
  quantised::multiply<quantised::Tile16<knob::rows, knob::columns, knob::unroll, knob::memory_operands>>(
      n, a, b, c);
}
