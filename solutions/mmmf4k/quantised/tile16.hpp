// The micro-kernel modulo 2^16: four instructions per 64 products. A column's sum is spread over two 16-bit
// lanes until vphaddw joins them at the end.
#pragma once

#include "mmmf4k/quantised/tile.hpp"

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

namespace quantised {

template <int Rows, int Columns, int Unroll, int FromMemory>
struct Tile16 {
  using Sum = std::uint16_t;
  using Row = Tile16<1, Columns, Unroll, FromMemory>;
  using Careful = Tile16;
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int results = Columns / 16;  // vectors in a row of the tile

  // `a` is Rows rows of Depth bytes, and `b` a strip. Prefetches the first Prefetches addresses of `list`.
  template <int Depth, int Prefetches>
  static INLINE void multiply(const Byte* a, const Byte* b, const void** list,
                              __m256i (&out)[Rows * results]) {
    constexpr int steps = Depth / terms_per_step, unroll = std::min(Unroll, steps), passes = steps / unroll;
    constexpr int vectors = Columns / 8;  // of B in a step
    __m256i sums[Rows * vectors];

    // Registers: the sums from ymm0 up, row by row; then the vectors of B that are held; a factor of A in
    // ymm14; a product in ymm15. Even vectors of B get a register first, so that memory operands alternate.
    //
    // For the default tile, 3 × 32 with two memory operands, the macros write out each step s as:
    //
    //     vpbroadcastd  4s(a), ymm14                 row 0: its four terms in every lane
    //     vmovdqa       128s(b), ymm12               vector 0 of B is held, and row 0 loads it
    //     vpmaddubsw    ymm12, ymm14, ymm15
    //     vpaddw        ymm15, ymm0, ymm0
    //     vpmaddubsw    128s+32(b), ymm14, ymm15     vector 1 would get ymm14, so it stays in memory
    //     vpaddw        ymm15, ymm1, ymm1
    //     vmovdqa       128s+64(b), ymm13            vector 2 is held
    //     vpmaddubsw    ymm13, ymm14, ymm15
    //     vpaddw        ymm15, ymm2, ymm2
    //     vpmaddubsw    128s+96(b), ymm14, ymm15     vector 3 stays in memory
    //     vpaddw        ymm15, ymm3, ymm3
    //     vpbroadcastd  Depth+4s(a), ymm14           row 1: the same without vmovdqa, into ymm4 to ymm7
    //     ...                                        row 2: into ymm8 to ymm11
    //
    // A pass of the loop is its share of the prefetches, then `unroll` steps, and then moves a and b on.
    asm volatile(R"(
      .altmacro
      .Lsums = %c[rows] * %c[vectors]
      .Lfirst_unheld = .Lsums + %c[vectors] - %c[from_memory]

      .macro add_product sum, held, offset
        .if \held >= .Lfirst_unheld
          vpmaddubsw \offset(%[b]), %%ymm14, %%ymm15
        .else
          .if .Lrow == 0
            vmovdqa \offset(%[b]), %%ymm\held
          .endif
          vpmaddubsw %%ymm\held, %%ymm14, %%ymm15
        .endif
        vpaddw %%ymm15, %%ymm\sum, %%ymm\sum
      .endm

      .irp sum, 0,1,2,3,4,5,6,7,8,9,10,11
        vpxor %%xmm\sum, %%xmm\sum, %%xmm\sum
      .endr

      .p2align 4
    1:
      .rept %c[prefetches_per_pass]
        mov (%[list]), %%rax
        add $8, %[list]
        prefetcht1 (%%rax)
        prefetcht1 64(%%rax)
      .endr

      .Lstep = 0
      .rept %c[unroll]
        .Lrow = 0
        .rept %c[rows]
          vpbroadcastd .Lrow * %c[depth] + 4 * .Lstep(%[a]), %%ymm14
          .Lvector = 0
          .rept %c[vectors]
            .Lsum = .Lrow * %c[vectors] + .Lvector
            .Lheld = .Lsums + .Lvector / 2 + .Lvector %% 2 * %c[vectors] / 2
            .Loffset = 32 * (.Lstep * %c[vectors] + .Lvector)
            add_product %%(.Lsum), %%(.Lheld), %%(.Loffset)
            .Lvector = .Lvector + 1
          .endr
          .Lrow = .Lrow + 1
        .endr
        .Lstep = .Lstep + 1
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
      .purgem add_product
      .noaltmacro)"
                 : [a] "+&r"(a), [b] "+&r"(b), [list] "+&r"(list)
                 : [end] "r"(a + Depth), [out] "r"(sums), [rows] "i"(Rows), [vectors] "i"(vectors),
                   [from_memory] "i"(FromMemory), [depth] "i"(Depth), [unroll] "i"(unroll),
                   [prefetches_per_pass] "i"(divide_up(Prefetches, passes))
                 : "rax", TILE_CLOBBERS);

    UNROLLED for (int i = 0; i < Rows * results; ++i) {
      out[i] = _mm256_hadd_epi16(sums[2 * i], sums[2 * i + 1]);
    }
  }
};

using ChosenTile16 = Tile16<knob::rows, knob::columns, knob::unroll, knob::memory_operands>;

}  // namespace quantised
