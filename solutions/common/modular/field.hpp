// Arithmetic modulo the prime p = 998244353, on eight residues at once.
//
// A lane holds a signed residue of up to 2.15p in size, so most sums need no reduction. Products are reduced
// as Montgomery does it, which divides them by 2^32; a constant factor is stored times 2^32 to make up for
// it. "Within 2p" means in [-2p, 2p].
#pragma once

#include "common/avx2.hpp"

namespace modular {

using avx2::Words;
using Residue = std::uint32_t;
using Sums = std::uint64_t __attribute__((vector_size(32)));  // signed too, but free to wrap around

constexpr Residue p = 998'244'353;  // 119·2^23 + 1
constexpr Residue generator = 3;
constexpr Residue word = (1ULL << 32) % p;
constexpr std::uint32_t p_inverse = 2 - p;  // modulo 2^32
static_assert(p * p_inverse == 1);

// These two take and give [0, p).
constexpr Residue product(Residue a, Residue b) { return Residue(std::uint64_t(a) * b % p); }

constexpr Residue power(Residue base, std::uint32_t exponent) {
  Residue result = 1;
  for (; exponent != 0; exponent /= 2, base = product(base, base))
    if (exponent % 2 == 1) result = product(result, base);
  return result;
}

// From [0, p) to a factor: times 2^32, and within p/2.
constexpr Residue as_factor(Residue value) { return (product(value, word) + p / 2) % p - p / 2; }

// Addresses are multiples of 32.
INLINE Words load(const Residue* from) { return Words(avx2::load(from)); }
INLINE void store(Residue* to, Words x) { avx2::store(to, __m256i(x)); }

INLINE Words load_anywhere(const Residue* from) {
  return Words(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
}

// The even lanes of one vector, and the odd lanes of another.
INLINE Words interleave(Words even, Words odd) {
  return Words(_mm256_blend_epi32(__m256i(even), __m256i(odd), 0xAA));
}

INLINE Words splat(std::uint32_t value) { return Words(_mm256_set1_epi32(int(value))); }

// From within (1 + s)·p to within s·p, for s >= 1: a step of p towards zero.
INLINE Words shrink(Words x) { return x - Words(_mm256_sign_epi32(__m256i(splat(p)), __m256i(x))); }

INLINE Words minimum(Words a, Words b) { return Words(_mm256_min_epu32(__m256i(a), __m256i(b))); }

// From [0, 2·Bound) to [0, Bound).
template <Residue Bound>
INLINE Words lower(Words x) {
  return minimum(x, x - Bound);
}

// From [-Bound, Bound) to [0, Bound).
template <Residue Bound>
INLINE Words lift(Words x) {
  return minimum(x, x + Bound);
}

// From within 1.5p.
INLINE Words within_half_p(Words x) { return lower<p>(lift<p>(x + p / 2)) - p / 2; }

// The multiplier takes the even lanes, and gives four products of 64 bits.
INLINE Sums wide_product(Words a, Words b) { return Sums(_mm256_mul_epi32(__m256i(a), __m256i(b))); }

// So eight lanes are multiplied as two vectors.
struct Operand {
  Words even, odd;
};
struct Products {
  Sums even, odd;
};

INLINE Operand operand(Words x) {
  return {x, Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(3, 3, 1, 1)))};
}

// The load unit can do that shuffle, but compilers prefer to reuse an earlier load.
INLINE Operand load_operand(const Residue* from) {
  Words odd;
  asm("vmovshdup %1, %0" : "=x"(odd) : "m"(*reinterpret_cast<const __m256i*>(from)));
  return {load(from), odd};
}

// All lanes of the factor are the same.
INLINE Products operator*(Operand x, Words factor) {
  return {wide_product(x.even, factor), wide_product(x.odd, factor)};
}
INLINE Products operator+(Products a, Products b) { return {a.even + b.even, a.odd + b.odd}; }
INLINE Products operator-(Products a, Products b) { return {a.even - b.even, a.odd - b.odd}; }

// The value is computed here, and not wherever the compiler likes.
template <class Vector>
INLINE Vector in_order(Vector x) {
  asm volatile("" : "+x"(x));
  return x;
}

// Fixes the order of a long sum. The compiler would regroup it, and run out of registers.
INLINE void accumulate(Products& sum, Products term) {
  Sums even = sum.even + term.even, odd = sum.odd + term.odd;
  asm volatile("" : "+x"(even), "+x"(odd));
  sum = {even, odd};
}

// Exchanges lanes 1 and 2 of each four. One shuffle can gather the high words of products only in that order,
// so every reduction below *swaps* its lanes like this, and two of them in a row restore the order.
INLINE Words swap_lanes(Words x) { return Words(_mm256_shuffle_epi32(__m256i(x), _MM_SHUFFLE(3, 1, 2, 0))); }

INLINE Words high_words(Products x) {
  return Words(_mm256_shuffle_ps(__m256(x.even), __m256(x.odd), _MM_SHUFFLE(3, 1, 3, 1)));
}

// The multiples of p, at most 2^31·p in size, that have the same low words.
INLINE Products matching_multiples(Products x) {
  const Operand quotient{Words(wide_product(Words(x.even), splat(p_inverse))),
                         Words(wide_product(Words(x.odd), splat(p_inverse)))};
  return quotient * splat(p);
}

// x / 2^32, swapped. From within s·p^2 to within (0.5 + 0.233·s)·p, for s <= 7.
INLINE Words reduce(Products x) { return high_words(x - matching_multiples(x)); }

// The same from any 64 bits, to within 1.66p.
INLINE Words reduce_any(Products x) { return shrink(high_words(x)) - high_words(matching_multiples(x)); }

// Eight coefficients of a product: lane j is the sum of taps[i] · signal[j - i] over i < 8. Each load serves
// the even lanes of one tap and the odd lanes of the next.
INLINE Products sums_of_eight(const Residue* taps, const Residue* signal) {
  Operand window = load_operand(signal);
  Products sum = window * splat(taps[0]);
  UNROLLED for (int i = 1; i < 8; ++i) {
    window = {load_anywhere(signal - i), window.even};
    accumulate(sum, window * splat(taps[i]));
  }
  return sum;
}

// The same, divided by 2^32. From within p to within p, swapped.
INLINE Words convolve_eight(const Residue* taps, const Residue* signal) {
  return shrink(reduce_any(sums_of_eight(taps, signal)));
}

}  // namespace modular
