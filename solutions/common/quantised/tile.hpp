// The micro-kernels. vpmaddubsw multiplies 32 unsigned bytes of A by 32 signed bytes of B and adds
// neighbours, with saturation. A 32-bit lane holds four terms of one column; the kernels differ in how they
// add up the results. They are assembly because gcc spills when a loop needs all 16 registers.
#pragma once

#include "common/quantised/strassen.hpp"

namespace knob {
constexpr bool fetch_a = true;  // prefetch the next tile's rows of A into L1
}

namespace quantised {

enum class Adding {
  wrapping,  // in 16 bits throughout: 4 instructions per 64 products
  paired,    // two results in 16 bits, which can overflow, then in 32: 5 instructions
  widening,  // each result in 32 bits: 6 instructions
};

// Addresses at which a tile prefetches, evenly through its loop: Skylake has ten fill buffers, and stalls
// when a burst takes them all. Every entry must be a valid address, or it costs a page walk.
struct Wishes {
  static constexpr int span = 128;  // bytes fetched per entry
  const void* at[256];
  Wishes() { std::fill_n(at, 256, this); }
};

// A tile of Rows × Columns sums. A step is four terms, and a loop pass is Unroll steps. Of a step's vectors
// of B, FromMemory are memory operands: each saves a register and an issue slot, and costs a load per row.
template <Adding How, int Rows, int Columns, int Unroll, int FromMemory>
struct Tile {
  using Sum = std::conditional_t<How == Adding::wrapping, std::int16_t, std::int32_t>;
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int results = Columns / Ring<Sum>::lanes;  // vectors in a finished row
  using Row = Tile<How, 1, Columns, Unroll, FromMemory>;
  using Careful = Tile<How == Adding::paired ? Adding::widening : How, Rows, Columns, Unroll, FromMemory>;

  // `a` is Rows rows of Depth bytes, and `b` a strip of Depth / 4 steps. Grants the first Count wishes.
  template <int Depth, int Count>
  static INLINE void multiply(const std::int8_t* a, const std::int8_t* b, const Wishes& wishes,
                              __m256i (&out)[Rows][results]) {
    constexpr int vectors = Columns / 8, unroll = std::min(Unroll, Depth / 4), passes = Depth / 4 / unroll;
    __m256i sums[Rows][vectors];
    const void* const* wish = wishes.at;
    const void* address = nullptr;
    // Registers from 0 up: the sums, then B. From 15 down: a product, a factor of A, the constant 1, and
    // the product and factor of a pair's second step. Under .altmacro, %(x) passes the value of x. Even
    // vectors of B rank first for a register, so that memory operands alternate and the load ports keep up.
    asm volatile(
        R"(
      .altmacro
      .macro clear_sum n
        vpxor %%xmm\n, %%xmm\n, %%xmm\n
      .endm
      .macro save_sum n
        vmovdqa %%ymm\n, 32*\n(%[sums])
      .endm
      .macro hold_b place, n
        vmovdqa \place(%[b]), %%ymm\n
      .endm
      .macro times_b place, n, factor, product
        .if .Lrank < %c[held]
          vpmaddubsw %%ymm\n, %%ymm\factor, %%ymm\product
        .else
          vpmaddubsw \place(%[b]), %%ymm\factor, %%ymm\product
        .endif
      .endm
      .macro add_product n
        .if %c[wide]
          vpmaddwd %%ymm13, %%ymm15, %%ymm15
          vpaddd %%ymm15, %%ymm\n, %%ymm\n
        .else
          vpaddw %%ymm15, %%ymm\n, %%ymm\n
        .endif
      .endm

      .set .Lsums, %c[rows] * %c[vectors]
      .set .Lstep_size, 32 * %c[vectors]
      .set .Lsum, 0
      .rept .Lsums
        clear_sum %%(.Lsum)
        .set .Lsum, .Lsum + 1
      .endr
      .if %c[wide]
        vpcmpeqw %%ymm13, %%ymm13, %%ymm13
        vpsrlw $15, %%ymm13, %%ymm13
      .endif

      .p2align 5
    1:
      .rept %c[grants]
        mov (%[wish]), %[address]
        add $8, %[wish]
        prefetcht1 (%[address])
        prefetcht1 64(%[address])
      .endr
      .set .Lplace, 0
      .rept %c[rows] * %c[lines]
        .set .Lrow, .Lplace / %c[lines]
        prefetcht0 (%c[rows] + .Lrow) * %c[depth] + 64 * (.Lplace - .Lrow * %c[lines])(%[a])
        .set .Lplace, .Lplace + 1
      .endr
      .set .Lstep, 0
      .rept %c[unroll] / (1 + %c[paired])
        .set .Lsum, 0
        .rept .Lsums
          .set .Lrow, .Lsum / %c[vectors]
          .set .Lvector, .Lsum - .Lrow * %c[vectors]
          .set .Lplace, .Lstep * .Lstep_size + 32 * .Lvector
          .set .Lrank, .Lvector / 2 + (.Lvector & 1) * %c[vectors] / 2
          .set .Lheld, .Lsums + .Lrank
          .if .Lvector == 0
            vpbroadcastd .Lrow * %c[depth] + 4 * .Lstep(%[a]), %%ymm14
            .if %c[paired]
              vpbroadcastd .Lrow * %c[depth] + 4 * .Lstep + 4(%[a]), %%ymm11
            .endif
          .endif
          .if .Lrow == 0 && .Lrank < %c[held]
            hold_b %%(.Lplace), %%(.Lheld)
            .if %c[paired]
              hold_b %%(.Lplace + .Lstep_size), %%(.Lheld + %c[held])
            .endif
          .endif
          times_b %%(.Lplace), %%(.Lheld), 14, 15
          .if %c[paired]
            times_b %%(.Lplace + .Lstep_size), %%(.Lheld + %c[held]), 11, 12
            vpaddw %%ymm12, %%ymm15, %%ymm15
          .endif
          add_product %%(.Lsum)
          .set .Lsum, .Lsum + 1
        .endr
        .set .Lstep, .Lstep + 1 + %c[paired]
      .endr
      add $4 * %c[unroll], %[a]
      add $.Lstep_size * %c[unroll], %[b]
      cmp %[end], %[a]
      jne 1b

      .set .Lsum, 0
      .rept .Lsums
        save_sum %%(.Lsum)
        .set .Lsum, .Lsum + 1
      .endr
      .noaltmacro
      .irp name, clear_sum, save_sum, hold_b, times_b, add_product
        .purgem \name
      .endr
    )"
        : [a] "+&r"(a), [b] "+&r"(b), [wish] "+&r"(wish), [address] "=&r"(address)
        : [end] "r"(a + Depth), [sums] "r"(sums), [rows] "i"(Rows), [vectors] "i"(vectors),
          [held] "i"(vectors - FromMemory), [depth] "i"(Depth), [unroll] "i"(unroll),
          [lines] "i"(knob::fetch_a ? (unroll + 15) / 16 : 0), [grants] "i"((Count + passes - 1) / passes),
          [wide] "i"(How != Adding::wrapping), [paired] "i"(How == Adding::paired)
        : "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
          "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
    UNROLLED for (int r = 0; r < Rows; ++r) {
      UNROLLED for (int v = 0; v < results; ++v) {
        if constexpr (How == Adding::wrapping)
          out[r][v] = _mm256_hadd_epi16(sums[r][2 * v], sums[r][2 * v + 1]);
        else
          out[r][v] = sums[r][v];
      }
    }
  }
};

}  // namespace quantised
