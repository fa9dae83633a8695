// The micro-kernels with 32-bit sums, after duck.ac's record entry. The widening one takes each vpmaddubsw
// result to 32 bits: six instructions per 64 products. The paired one first adds the results of two steps in
// 16 bits, which can overflow: five instructions.
#pragma once

#include "mmmf4k/quantised/tile.hpp"

namespace quantised {

template <bool Paired, int Rows, int Columns, int Unroll, int FromMemory>
struct Tile32 {
  using Sum = std::uint32_t;
  using Row = Tile32<Paired, 1, Columns, Unroll, FromMemory>;
  // Pairs overflow often in the widest leaves.
  using Careful = Tile32<false, Rows, Columns, Unroll, FromMemory>;
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int results = Columns / 8;  // vectors in a row of the tile

  // `a` is Rows rows of Depth bytes, and `b` a strip. Prefetches the first Prefetches addresses of `list`.
  template <int Depth, int Prefetches>
  static INLINE void multiply(const Byte* a, const Byte* b, const void** list,
                              __m256i (&out)[Rows * results]) {
    constexpr int steps = Depth / terms_per_step, unroll = std::min(Unroll, steps), passes = steps / unroll;

    // Registers: the sums from ymm0 up, row by row; then the vectors of B that are held. A step has its
    // factor of A in ymm14 and its product in ymm15, and the second of a pair in ymm11 and ymm12. Every lane
    // of ymm13 is 1.
    asm volatile(
        R"(
      .altmacro
      .Lsums = %c[rows] * %c[vectors]

      .macro multiply_step step, held, factor, product
        .Loffset = 32 * (\step * %c[vectors] + .Lvector)
        .if .Lvector == 0
          vpbroadcastd .Lrow * %c[depth] + 4 * \step(%[a]), %%ymm\factor
        .endif
        .if .Lvector >= %c[held_vectors]
          vpmaddubsw .Loffset(%[b]), %%ymm\factor, %%ymm\product
        .else
          .if .Lrow == 0
            vmovdqa .Loffset(%[b]), %%ymm\held
          .endif
          vpmaddubsw %%ymm\held, %%ymm\factor, %%ymm\product
        .endif
      .endm

      .macro widen_into sum
        vpmaddwd %%ymm13, %%ymm15, %%ymm15
        vpaddd %%ymm15, %%ymm\sum, %%ymm\sum
      .endm

      .irp sum, 0,1,2,3,4,5,6,7,8,9,10,11
        vpxor %%xmm\sum, %%xmm\sum, %%xmm\sum
      .endr
      vpcmpeqw %%ymm13, %%ymm13, %%ymm13
      vpsrlw $15, %%ymm13, %%ymm13

      .p2align 4
    1:
      .rept %c[prefetches_per_pass]
        mov (%[list]), %%rax
        add $8, %[list]
        prefetcht1 (%%rax)
        prefetcht1 64(%%rax)
      .endr

      .Lstep = 0
      .rept %c[unroll] / %c[steps_per_widening]
        .Lrow = 0
        .rept %c[rows]
          .Lvector = 0
          .rept %c[vectors]
            multiply_step %%(.Lstep), %%(.Lsums + .Lvector), 14, 15
            .if %c[steps_per_widening] == 2
              multiply_step %%(.Lstep + 1), %%(.Lsums + %c[held_vectors] + .Lvector), 11, 12
              vpaddw %%ymm12, %%ymm15, %%ymm15
            .endif
            widen_into %%(.Lrow * %c[vectors] + .Lvector)
            .Lvector = .Lvector + 1
          .endr
          .Lrow = .Lrow + 1
        .endr
        .Lstep = .Lstep + %c[steps_per_widening]
      .endr

      add $4 * %c[unroll], %[a]
      add $32 * %c[vectors] * %c[unroll], %[b]
      cmp %[end], %[a]
      jne 1b

      .irp sum, 0,1,2,3,4,5,6,7,8,9,10,11
        .if \sum < .Lsums
          vmovdqa %%ymm\sum, 32 * \sum(%[out])
        .endif
      .endr
      .purgem multiply_step
      .purgem widen_into
      .noaltmacro)"
        : [a] "+&r"(a), [b] "+&r"(b), [list] "+&r"(list)
        : [end] "r"(a + Depth), [out] "r"(out), [rows] "i"(Rows), [vectors] "i"(results),
          [held_vectors] "i"(results - FromMemory), [steps_per_widening] "i"(Paired ? 2 : 1),
          [depth] "i"(Depth), [unroll] "i"(unroll), [prefetches_per_pass] "i"(divide_up(Prefetches, passes))
        : "rax", TILE_CLOBBERS);
  }
};

}  // namespace quantised
