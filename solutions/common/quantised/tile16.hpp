// The micro-kernel modulo 2^16: four instructions per 64 products.
#pragma once

#include "common/quantised/tile.hpp"

namespace quantised {

template <int Rows, int Columns, int Unroll, int FromMemory>
struct Tile16 {
  using Sum = std::uint16_t;
  using Row = Tile16<1, Columns, Unroll, FromMemory>;
  using Careful = Tile16;
  static constexpr int rows = Rows, columns = Columns, results = Columns / 16;

  // `a` is Rows rows of Depth bytes, and `b` a strip of Depth / 4 steps. Grants Count wishes.
  template <int Depth, int Count>
  static INLINE void multiply(const Byte* a, const Byte* b, const void** wish,
                              __m256i (&out)[Rows * results]) {
    constexpr int unroll = std::min(Unroll, Depth / 4), passes = Depth / 4 / unroll;
    __m256i sums[2 * Rows * results];
    // Registers from 0 up are the sums, then B. Even vectors of B get a register first, so that memory
    // operands alternate. Under .altmacro, %(x) passes the value of x.
    asm volatile(R"(
.altmacro
.macro add_product sum, held, place
  .if .Lv == 0
    vpbroadcastd .Lrow*%c[depth] + 4*.Lstep(%[a]), %%ymm14
    .if (.Lstep & 15) == 0
      prefetcht0 (.Lrow + %c[rows])*%c[depth] + 4*.Lstep(%[a])
    .endif
  .endif
  .if \held >= .Lsums + %c[width] - %c[spared]
    vpmaddubsw \place(%[b]), %%ymm14, %%ymm15
  .else
    .if .Lrow == 0
      vmovdqa \place(%[b]), %%ymm\held
    .endif
    vpmaddubsw %%ymm\held, %%ymm14, %%ymm15
  .endif
  vpaddw %%ymm15, %%ymm\sum, %%ymm\sum
.endm
.Lsums = %c[rows] * %c[width]
.irp n,0,1,2,3,4,5,6,7,8,9,10,11
  vpxor %%xmm\n, %%xmm\n, %%xmm\n
.endr
.p2align 4
1:
.rept %c[grants]
  mov (%[wish]), %%rax
  add $8, %[wish]
  prefetcht1 (%%rax)
  prefetcht1 64(%%rax)
.endr
.Li = 0
.rept %c[unroll] * .Lsums
  .Lstep = .Li / .Lsums
  .Lrow = .Li %% .Lsums / %c[width]
  .Lv = .Li %% %c[width]
  add_product %%(.Lrow*%c[width] + .Lv), %%(.Lsums + .Lv/2 + (.Lv&1)*%c[width]/2), %%(32*(.Lstep*%c[width] + .Lv))
  .Li = .Li + 1
.endr
add $4*%c[unroll], %[a]
add $32*%c[width]*%c[unroll], %[b]
cmp %[end], %[a]
jne 1b
.irp n,0,1,2,3,4,5,6,7,8,9,10,11
  .if \n < .Lsums
    vmovdqa %%ymm\n, 32*\n(%[sums])
  .endif
.endr
.purgem add_product
.noaltmacro)"
                 : [a] "+&r"(a), [b] "+&r"(b), [wish] "+&r"(wish)
                 : [end] "r"(a + Depth), [sums] "r"(sums), [rows] "i"(Rows), [width] "i"(Columns / 8),
                   [spared] "i"(FromMemory), [depth] "i"(Depth), [unroll] "i"(unroll),
                   [grants] "i"((Count + passes - 1) / passes)
                 : "rax", TILE_CLOBBERS);
    UNROLLED for (int i = 0; i < Rows * results; ++i) out[i] =
        _mm256_hadd_epi16(sums[2 * i], sums[2 * i + 1]);
  }
};

}  // namespace quantised
