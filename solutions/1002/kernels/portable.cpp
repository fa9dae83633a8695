// A number-theoretic transform. With digits of four bits no coefficient of the product passes 15²·2²², so one
// prime is enough.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "../pieces.hpp"

namespace {

constexpr uint64_t prime = 998244353;  // 119·2²³ + 1, with the generator 3
constexpr int digit_bits = 4;

uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % prime)
    if (exponent % 2) result = result * base % prime;
  return result;
}

// Stockham's order, which needs no reversal of bits.
void transform(std::vector<unsigned>& x) {
  const size_t half = x.size() / 2;
  std::vector<unsigned> y(x.size());
  for (size_t stride = 1; stride <= half; stride *= 2, x.swap(y)) {
    const uint64_t step = power(3, (prime - 1) / (x.size() / stride));
    uint64_t root = 1;
    for (size_t block = 0; block < half; block += stride, root = root * step % prime)
      for (size_t i = block; i < block + stride; ++i) {
        y[block + i] = (x[i] + x[i + half]) % prime;
        y[block + i + stride] = (x[i] + prime - x[i + half]) * root % prime;
      }
  }
}

bool has_only_digits(pieces::Polynomial p) {
  return std::all_of(p.values, p.values + p.count, [](unsigned value) { return value >> digit_bits == 0; });
}

bool multiply_digits(pieces::Polynomial a, pieces::Polynomial b, unsigned* c) {
  const long terms = a.count + b.count - 1;
  if (terms > pieces::most_terms || !has_only_digits(a) || !has_only_digits(b)) return false;
  int size = 1;
  while (size < terms) size *= 2;
  std::vector<unsigned> x(size), y(size);
  std::copy_n(a.values, a.count, x.begin());
  std::copy_n(b.values, b.count, y.begin());
  transform(x);
  transform(y);
  const uint64_t scale = power(size, prime - 2);
  for (int i = 0; i < size; ++i) x[i] = uint64_t{x[i]} * y[i] % prime * scale % prime;
  transform(x);  // the inverse, in reverse order
  for (int i = 0; i < terms; ++i) c[i] = x[(size - i) % size];
  return true;
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the judge declares it so
void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c) {
  pieces::multiply<digit_bits>(multiply_digits, {a, n + 1L}, {b, m + 1L}, c);
}
