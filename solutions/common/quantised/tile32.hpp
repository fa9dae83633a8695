// The micro-kernels with 32-bit sums, after duck.ac's record entry. The widening one takes each vpmaddubsw
// result to 32 bits: six instructions per 64 products. The paired one first adds the results of two steps in
// 16 bits, which can overflow: five instructions.
#pragma once

#include "common/quantised/tile.hpp"

namespace quantised {

template <bool Paired, int Rows, int Columns, int Unroll, int FromMemory>
struct Tile32 {
  using Sum = std::uint32_t;
  using Row = Tile32<Paired, 1, Columns, Unroll, FromMemory>;
  using Careful =
      Tile32<false, Rows, Columns, Unroll, FromMemory>;  // pairs overflow often in the widest leaves
  static constexpr int rows = Rows, columns = Columns, results = Columns / 8;

  // `a` is Rows rows of Depth bytes, and `b` a strip of Depth / 4 steps. Grants Count wishes.
  template <int Depth, int Count>
  static INLINE void multiply(const Byte* a, const Byte* b, const void** wish,
                              __m256i (&out)[Rows * results]) {
    constexpr int unroll = std::min(Unroll, Depth / 4), passes = Depth / 4 / unroll;
    // Registers from 0 up are the sums, then B. From 15 down: a product, a factor of A, the constant 1, and
    // the product and factor of a pair's second step. Under .altmacro, %(x) passes the value of x.
    asm volatile(R"(
.altmacro
.macro multiply_step held, place, factor, product
  .if .Lv == 0
    vpbroadcastd .Lrow*%c[depth] + 4*.Lstep(%[a]), %%ymm\factor
    .if (.Lstep & 15) == 0
      prefetcht0 (.Lrow + %c[rows])*%c[depth] + 4*.Lstep(%[a])
    .endif
  .endif
  .if .Lv >= %c[kept]
    vpmaddubsw \place(%[b]), %%ymm\factor, %%ymm\product
  .else
    .if .Lrow == 0
      vmovdqa \place(%[b]), %%ymm\held
    .endif
    vpmaddubsw %%ymm\held, %%ymm\factor, %%ymm\product
  .endif
.endm
.macro widen_into sum
  vpmaddwd %%ymm13, %%ymm15, %%ymm15
  vpaddd %%ymm15, %%ymm\sum, %%ymm\sum
.endm
.Lsums = %c[rows] * %c[width]
.irp n,0,1,2,3,4,5,6,7,8,9,10,11
  vpxor %%xmm\n, %%xmm\n, %%xmm\n
.endr
vpcmpeqw %%ymm13, %%ymm13, %%ymm13
vpsrlw $15, %%ymm13, %%ymm13
.p2align 4
1:
.rept %c[grants]
  mov (%[wish]), %%rax
  add $8, %[wish]
  prefetcht1 (%%rax)
  prefetcht1 64(%%rax)
.endr
.Li = 0
.rept %c[unroll] / %c[group] * .Lsums
  .Lstep = .Li / .Lsums * %c[group]
  .Lrow = .Li %% .Lsums / %c[width]
  .Lv = .Li %% %c[width]
  multiply_step %%(.Lsums + .Lv), %%(32*(.Lstep*%c[width] + .Lv)), 14, 15
  .if %c[group] == 2
    .Lstep = .Lstep + 1
    multiply_step %%(.Lsums + %c[kept] + .Lv), %%(32*(.Lstep*%c[width] + .Lv)), 11, 12
    vpaddw %%ymm12, %%ymm15, %%ymm15
  .endif
  widen_into %%(.Lrow*%c[width] + .Lv)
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
.purgem multiply_step
.purgem widen_into
.noaltmacro)"
                 : [a] "+&r"(a), [b] "+&r"(b), [wish] "+&r"(wish)
                 : [end] "r"(a + Depth), [sums] "r"(out), [rows] "i"(Rows), [width] "i"(results),
                   [kept] "i"(results - FromMemory), [group] "i"(Paired ? 2 : 1), [depth] "i"(Depth),
                   [unroll] "i"(unroll), [grants] "i"((Count + passes - 1) / passes)
                 : "rax", TILE_CLOBBERS);
  }
};

}  // namespace quantised
