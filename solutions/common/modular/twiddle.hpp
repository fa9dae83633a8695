// Multiplication by a constant in 16-bit halves: three multiply-adds for eight lanes, and no shuffle.
//
// A lane is x = x0 + 2^16·x1 with signed halves. With u = w·2^16 and v = w·2^32 modulo p, x0·u + x1·v is
// x·w·2^16. The low halves of u and v give a sum L, and their high halves a sum H, so x·w = H + L / 2^16. As
// p is 1 modulo 2^16, Montgomery's division by 2^16 is one more multiply-add, on the halves of L.
#pragma once

#include "common/modular/field.hpp"

namespace modular {

// A *biased* lane is this much too large. Its signed halves are then one operation away.
constexpr std::uint32_t bias = 0x8000;

INLINE Words halves_of_biased(Words x) { return x ^ bias; }
INLINE Words halves(Words x) { return halves_of_biased(x + bias); }

// The low halves of u and v, and their high halves.
struct Twiddle {
  std::uint32_t low, high;
};

// From [0, p) to within p/2.
constexpr Residue nearest_zero(Residue value) { return (value + p / 2) % p - p / 2; }

constexpr Twiddle as_twiddle(Residue w) {
  const Residue u = nearest_zero(product(w, 1 << 16)), v = nearest_zero(product(w, word));
  return {(u & 0xFFFF) | v << 16, (u + bias) >> 16 | ((v + bias) & 0xFFFF'0000)};
}

// splat(value), by the load unit alone. The compiler may go by way of an integer register.
INLINE Words splat_at(const std::uint32_t& value) {
  Words all;
  asm("vbroadcastss %1, %0" : "=x"(all) : "m"(value));
  return all;
}

INLINE Words multiply_add(Words x, Words y) { return Words(_mm256_madd_epi16(__m256i(x), __m256i(y))); }

// To within p/2 + 2^15. Modulo p, 1 / 2^16 is -(p >> 16).
INLINE Words over_2_to_the_16(Words x_halves) {
  constexpr std::uint32_t weights = std::uint16_t(-(p >> 16)) | 1 << 16;
  return multiply_add(x_halves, splat(weights));
}

// From the halves of a lane within 2.1p, to within 0.995p. L then fits 32 bits, and H is within 0.495p.
INLINE Words times(Words x_halves, Words w_low, Words w_high) {
  return over_2_to_the_16(halves(multiply_add(x_halves, w_low))) + multiply_add(x_halves, w_high);
}
INLINE Words times(Words x_halves, const Twiddle& w) {
  return times(x_halves, splat_at(w.low), splat_at(w.high));
}

// (x - bias)·w - 1/2, in the same ranges. It leaves out both additions of the bias.
INLINE Words rough_times(Words x, Words w_low, Words w_high) {
  const Words x_halves = halves_of_biased(x);
  return over_2_to_the_16(halves_of_biased(multiply_add(x_halves, w_low))) + multiply_add(x_halves, w_high);
}

}  // namespace modular
