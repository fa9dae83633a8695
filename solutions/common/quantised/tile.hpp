// What the micro-kernels share. vpmaddubsw multiplies 32 unsigned bytes of A by 32 signed bytes of B and adds
// neighbours, with saturation. A 32-bit lane holds one step: four terms of one column.
//
// A tile is Rows × Columns sums, and a loop pass is Unroll steps. Of a step's vectors of B, FromMemory are
// memory operands: each saves a register and an issue slot, and costs a load per row.
#pragma once

#include "common/quantised/strassen.hpp"

// The kernels are assembly, because gcc spills when a loop needs all 16 registers.
#define TILE_CLOBBERS                                                                                      \
  "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
      "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

namespace quantised {

// A tile prefetches 128 bytes at each of these addresses, evenly through its loop: Skylake has ten fill
// buffers, and stalls when a burst takes them all. Unused entries point at something cached.
struct Wishes {
  const void* at[256];
  Wishes() { std::fill_n(at, 256, this); }
};

}  // namespace quantised
