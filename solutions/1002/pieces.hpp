// An exact product modulo 2^32, of any length and any coefficients, from one that is exact only within
// limits. The polynomials are cut into pieces and their coefficients into digits, and every two of those are
// multiplied.
#pragma once

#include <algorithm>
#include <vector>

namespace pieces {

constexpr long most_terms = 1 << 23;   // of a product that a limited method must manage
constexpr long piece_terms = 1 << 20;  // longer pieces would be faster, and take more memory

struct Polynomial {
  const unsigned* values;
  long count;
};

// Sets c to a·b. False if there are too many terms, or a coefficient has more bits than the method's digits.
using Limited = bool(Polynomial a, Polynomial b, unsigned* c);

// Calls work(digits, first, shift) for each digit of each piece, unless that digit is zero throughout.
template <int DigitBits, class Work>
void for_each_piece(Polynomial whole, Work work) {
  for (long first = 0; first < whole.count; first += piece_terms) {
    std::vector<unsigned> digits(std::min(piece_terms, whole.count - first));
    for (int shift = 0; shift < 32; shift += DigitBits) {
      unsigned seen = 0;
      for (std::size_t i = 0; i < digits.size(); ++i)
        seen |= digits[i] = (whole.values[first + i] >> shift) % (1U << DigitBits);
      if (seen != 0) work(Polynomial{digits.data(), static_cast<long>(digits.size())}, first, shift);
    }
  }
}

template <int DigitBits>
void multiply(Limited limited, Polynomial a, Polynomial b, unsigned* c) {
  if (limited(a, b, c)) return;
  std::fill_n(c, a.count + b.count - 1, 0);
  std::vector<unsigned> part;
  for_each_piece<DigitBits>(a, [&](Polynomial x, long x_first, int x_shift) {
    for_each_piece<DigitBits>(b, [&](Polynomial y, long y_first, int y_shift) {
      const int shift = x_shift + y_shift;
      if (shift >= 32) return;
      part.resize(x.count + y.count - 1);
      limited(x, y, part.data());
      for (std::size_t i = 0; i < part.size(); ++i) c[x_first + y_first + i] += part[i] << shift;
    });
  });
}

}  // namespace pieces
