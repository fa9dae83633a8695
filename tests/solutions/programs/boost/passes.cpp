// Holds what clang's passes make of some loops against the same work done one step at a time. It reads two
// numbers and prints their sum, plus the number of differences.
#include <cstdint>
#include <cstdio>
#include <vector>

#include "inputs.h"

long differences;
int written_by_assembly = 1;

// Next to a multiple of the divisor, or halfway between two, where a rounded quotient is most easily wrong.
template <class Number>
Number any_dividend(Number divisor) {
  const auto drawn = static_cast<Number>(any_number());
  if (below(2) == 0) return drawn;
  const std::uint64_t multiple = drawn / divisor * divisor;
  const std::uint64_t near = multiple + below(2) * (divisor / 2);
  return static_cast<Number>(near + below(5) - 2);
}

template <class Number, Number Divisor>
void check_remainders() {
  std::vector<Number> dividends(20'000 + below(8));
  for (Number& dividend : dividends) dividend = any_dividend(Divisor);
  std::vector<Number> found(dividends.size());
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = dividends[i] % Divisor;
  const volatile Number divisor = Divisor;
  for (std::size_t i = 0; i < found.size(); ++i) differences += found[i] != dividends[i] % divisor;
}

// Products by one factor, and by a factor for each lane with a sum.
template <class Word, class Number, Number Divisor>
void check_products() {
  const volatile Number divisor = Divisor;
  for (int round = 0; round < 200; ++round) {
    const auto any_word = [] {
      return static_cast<Word>(below(4) == 0 ? Divisor + below(3) - 1 : any_number());
    };
    std::vector<Word> a(below(100)), b(a.size()), scaled(a.size()), sums(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = any_word(), b[i] = any_word();
    const Word factor = any_word();
    for (std::size_t i = 0; i < a.size(); ++i) scaled[i] = Number{a[i]} * factor % Divisor;
    for (std::size_t i = 0; i < a.size(); ++i) sums[i] = (Number{a[i]} * b[i] + factor) % Divisor;
    for (std::size_t i = 0; i < a.size(); ++i) {
      differences += scaled[i] != static_cast<Word>(Number{a[i]} * factor % divisor);
      differences += sums[i] != static_cast<Word>((Number{a[i]} * b[i] + factor) % divisor);
    }
  }
}

template <std::uint64_t... Divisors>
void check_divisors() {
  (check_remainders<std::uint64_t, Divisors>(), ...);
  (check_remainders<std::int64_t, Divisors>(), ...);
  (check_products<std::uint32_t, std::uint64_t, Divisors>(), ...);
  (check_products<std::int32_t, std::int64_t, Divisors>(), ...);
}

// The counter's bits often meet those of the bases. It returns a value from inside its loop.
template <class Element>
__attribute__((noinline)) unsigned mix(Element* to, const Element* from, int count, int base, int other) {
  unsigned last = 0;
  for (int i = 0; i < count; ++i) {
    last = from[base | i | other] * 3 + i;
    to[base | i] = to[base | i] + last;
  }
  return last;
}

void check_indices() {
  constexpr int size = 1024;
  std::vector<unsigned> from(size), found(size), expected(size);
  for (unsigned& element : from) element = draw();
  for (int round = 0; round < 20'000; ++round) {
    const int unit = 1 << below(8), count = below(2) == 0 ? unit + below(2) : below(2 * unit);
    const int base = below(size / unit) * unit, other = below(4) == 0 ? below(size) : unit;
    const unsigned last = mix(found.data(), from.data(), count, base, other);
    differences += last != mix<volatile unsigned>(expected.data(), from.data(), count, base, other);
  }
  differences += found != expected;
}

// Of the factors below a limit, in the order that they are found. `Divisor` is Number, or volatile to keep
// the loop as it is.
template <class Number, class Divisor, int Step>
__attribute__((noinline)) std::uint64_t hash_of_factors(Number n, Number first, Number limit) {
  std::uint64_t hash = 0;
  Divisor i = first;
  for (; i < limit; i = i + Step) {
    if (n % i != 0) continue;
    hash = hash * 1'000'003 + i;
    n /= i;
  }
  return hash * 1'000'003 + i + n;
}

template <class Number, int Step>
void check_divisor_search() {
  for (int round = 0; round < 3000; ++round) {
    const Number first = below(8) == 0 ? (1 << 30) - below(500) : 1 + below(50);
    const Number limit = first + below(1000);
    const auto factor = below(2) == 0 ? first + below(1000) : 1;
    const auto n = static_cast<Number>(any_number() * factor);
    differences += hash_of_factors<Number, Number, Step>(n, first, limit) !=
                   hash_of_factors<Number, volatile Number, Step>(n, first, limit);
  }
}

int main() {
  int a = 0, b = 0;
  if (std::scanf("%d%d", &a, &b) != 2) return 1;
  state = a;
  check_divisors<10'007, 65'537, 1'000'003, 998'244'353, 1'000'000'007, 2'147'483'647, 4'294'967'291>();
  check_indices();
  check_divisor_search<int, 1>();
  check_divisor_search<unsigned, 2>();
  check_divisor_search<long, 2>();
  check_divisor_search<unsigned long, 1>();
  asm volatile("movl $0, written_by_assembly(%%rip)" : : : "memory");
  std::printf("%ld\n", a + b + differences + written_by_assembly);
}
