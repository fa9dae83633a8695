// What the micro-kernels share. vpmaddubsw multiplies 32 unsigned bytes of A by 32 signed bytes of B and adds
// neighbours, with saturation.
//
// A step is four terms of the sum. Their four bytes in a row of A are broadcast to every 32-bit lane, and a
// vector of B holds the same four terms of eight columns. A strip of B is as wide as a tile:
//
//               vector 0                                     vector 1
//     step 0    b00 b10 b20 b30 | b01 b11 b21 b31 | ...      b08 b18 b28 b38 | ...
//     step 1    b40 b50 b60 b70 | b41 b51 b61 b71 | ...      b48 b58 b68 b78 | ...
//
// A tile is Rows × Columns sums, and a loop pass is Unroll steps. Of a step's vectors of B, FromMemory are
// memory operands: each saves a register and an issue slot, and costs a load per row.
#pragma once

#include "mmmf4k/quantised/strassen.hpp"

// The kernels are assembly, because gcc spills when a loop needs all 16 registers. They use the assembler's
// .altmacro mode, in which %(x) passes the value of x to a macro. In that mode & joins names, so they write
// a remainder with %.
#define TILE_CLOBBERS                                                                                      \
  "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
      "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

namespace quantised {

// A tile prefetches `span` bytes at each of these addresses, evenly through its loop: Skylake has ten fill
// buffers, and stalls when a burst takes them all. Unused entries point at something cached.
struct PrefetchList {
  static constexpr int span = 128, capacity = 256;
  const void* addresses[capacity];
  PrefetchList() { std::fill_n(addresses, capacity, this); }
};

constexpr int divide_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

}  // namespace quantised
