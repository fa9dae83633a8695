// The micro-kernels. vpmaddubsw multiplies 32 unsigned bytes of A by 32 signed bytes of B and adds
// neighbours, with saturation. A 32-bit lane holds four terms of one column; the kernels differ in how they
// add up the results.
#pragma once

#include <type_traits>

#include "common/quantised/strassen.hpp"

namespace quantised {

enum class Adding {
  wrapping,  // in 16 bits throughout: 4 instructions per 64 products
  paired,    // two results in 16 bits, which can overflow, then in 32: 5 instructions
  widening,  // each result in 32 bits: 6 instructions
};

// A tile of Rows × Columns sums. A step is four terms, and a loop pass is Unroll steps. Of a step's vectors
// of B, FromMemory are memory operands: each saves a register and an issue slot, and costs a load per row.
template <Adding How, int Rows, int Columns, int Unroll, int FromMemory>
struct Tile {
  using Sum = std::conditional_t<How == Adding::wrapping, std::int16_t, std::int32_t>;
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int results = Columns / Ring<Sum>::lanes;  // vectors in a finished row
  static constexpr bool overflows_early = How == Adding::paired;
  using Row = Tile<How, 1, Columns, Unroll, FromMemory>;
  using Careful = Tile<overflows_early ? Adding::widening : How, Rows, Columns, Unroll, FromMemory>;

  // `a` is Rows rows of Depth bytes, and `b` a strip of Depth / 4 steps. Calls before_quarter(0) to (3) on
  // the way, so that the caller can spread its prefetches; it must use no vector register.
  template <int Depth, class Hook>
  static INLINE void multiply(const std::int8_t* a, const std::int8_t* b, __m256i (&out)[Rows][results],
                              Hook before_quarter) {
    constexpr int unroll = std::min(Unroll, Depth / 16);
    __m256i sums[Rows][vectors];
    UNROLLED for (int r = 0; r < Rows; ++r) {
      UNROLLED for (int v = 0; v < vectors; ++v) sums[r][v] = _mm256_setzero_si256();
    }
    _Pragma("GCC unroll 1") for (int quarter = 0; quarter < 4; ++quarter) {
      before_quarter(quarter);
      const std::int8_t* end = a + Depth / 4;
      _Pragma("GCC unroll 1") do {
        UNROLLED for (int s = 0; s < unroll; s += group) add_steps<Depth>(a + 4 * s, b + s * step_size, sums);
        a += 4 * unroll;
        b += unroll * step_size;
        asm("" : "+r"(a), "+r"(b));  // or gcc indexes both from one counter, which unfuses loads on Intel
      }
      while (a != end);
    }
    UNROLLED for (int r = 0; r < Rows; ++r) {
      UNROLLED for (int v = 0; v < results; ++v) {
        if constexpr (How == Adding::wrapping)
          out[r][v] = _mm256_hadd_epi16(sums[r][2 * v], sums[r][2 * v + 1]);
        else
          out[r][v] = sums[r][v];
      }
    }
  }

 private:
  static constexpr int vectors = Columns / 8, held = vectors - FromMemory, step_size = 4 * Columns;
  static constexpr int group = How == Adding::paired ? 2 : 1;  // steps taken together

  // The instructions are volatile, which pins their order: left to itself, gcc regroups the sums and spills.
  template <int Depth>
  static INLINE void add_steps(const std::int8_t* a, const std::int8_t* b, __m256i (&sums)[Rows][vectors]) {
    const auto* strip = reinterpret_cast<const __m256i(*)[vectors]>(b);
    __m256i in_register[group][vectors];
    UNROLLED for (int s = 0; s < group; ++s) {
      UNROLLED for (int v = 0; v < held;
                    ++v) asm volatile("vmovdqa %1, %0" : "=x"(in_register[s][v]) : "m"(strip[s][v]));
    }
    UNROLLED for (int r = 0; r < Rows; ++r) {
      __m256i factor[group];
      UNROLLED for (int s = 0; s < group; ++s) {
        const auto* terms = reinterpret_cast<const std::int8_t(*)[4]>(a + r * Depth);
        asm volatile("vpbroadcastd %1, %0" : "=x"(factor[s]) : "m"(terms[s]));
      }
      UNROLLED for (int v = 0; v < vectors; ++v) {
        __m256i product[group];
        UNROLLED for (int s = 0; s < group; ++s) {
          if (v < held)
            asm volatile("vpmaddubsw %2, %1, %0" : "=x"(product[s]) : "x"(factor[s]), "x"(in_register[s][v]));
          else
            asm volatile("vpmaddubsw %2, %1, %0" : "=x"(product[s]) : "x"(factor[s]), "m"(strip[s][v]));
        }
        sums[r][v] = accumulate(sums[r][v], product);
      }
    }
  }

  static INLINE __m256i accumulate(__m256i sum, const __m256i (&product)[group]) {
    if constexpr (How == Adding::wrapping) {
      asm volatile("vpaddw %1, %0, %0" : "+x"(sum) : "x"(product[0]));
    } else {
      const __m256i narrow = group == 2 ? _mm256_add_epi16(product[0], product[group - 1]) : product[0];
      asm volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(_mm256_madd_epi16(narrow, _mm256_set1_epi16(1))));
    }
    return sum;
  }
};

}  // namespace quantised
