// A complex FFT in doubles. The product is taken modulo x^N - i, whose real and imaginary parts are the lower
// and upper N coefficients (the right-angle convolution), so N = 2^20 is enough. Each step splits a modulus
// x^4m - r into four, down to degree 4, where a polynomial is one vector and is multiplied directly.
//
// By Percival's bound the error is below 2^-53 · 200 · |a| · |b|. That is 0.006 for coefficients of one byte
// and a product of 2^23 terms, where the table of roots ends. Other inputs are cut into such pieces.
#include "../pieces.hpp"
#include "common/avx2.hpp"

namespace knob {
constexpr int unrolled_size = 16;  // vectors; blocks up to this size are expanded in line
constexpr int read_ahead = 8;      // vectors by which prefetching leads in a large block; 0 for none
}  // namespace knob
static_assert(knob::unrolled_size == 4 || knob::unrolled_size == 16 || knob::unrolled_size == 64,
              "a power of 4");

namespace {

// Four complex numbers.
struct alignas(64) Four {
  __m256d re, im;
};

INLINE Four operator+(Four x, Four y) { return {x.re + y.re, x.im + y.im}; }
INLINE Four operator-(Four x, Four y) { return {x.re - y.re, x.im - y.im}; }
INLINE Four add_i(Four x, Four y) { return {x.re - y.im, x.im + y.re}; }       // x + iy
INLINE Four subtract_i(Four x, Four y) { return {x.re + y.im, x.im - y.re}; }  // x - iy
INLINE Four operator*(Four x, Four y) {
  return {_mm256_fmsub_pd(x.re, y.re, x.im * y.im), _mm256_fmadd_pd(x.re, y.im, x.im * y.re)};
}
INLINE Four times_conjugate(Four x, Four y) {
  return {_mm256_fmadd_pd(x.re, y.re, x.im * y.im), _mm256_fmsub_pd(x.im, y.re, x.re * y.im)};
}
INLINE Four multiply_add(Four x, Four y, Four sum) {
  return {_mm256_fnmadd_pd(x.im, y.im, _mm256_fmadd_pd(x.re, y.re, sum.re)),
          _mm256_fmadd_pd(x.im, y.re, _mm256_fmadd_pd(x.re, y.im, sum.im))};
}
INLINE Four repeat(double re, double im) { return {_mm256_set1_pd(re), _mm256_set1_pd(im)}; }

// Block k has the modulus x^m - root(k)², and its quarters are blocks 4k to 4k + 3. root(k) turns by π times
// k's bits in reverse, so it is the product of the roots of k's low and high bits.
class Roots {
 public:
  Roots() {
    fill(low_, M_PI / 2);
    fill(high_, M_PI / 2 / count);
  }
  INLINE Four operator()(std::size_t k) const {
    return repeat(low_[k % count][0], low_[k % count][1]) * repeat(high_[k / count][0], high_[k / count][1]);
  }

  static constexpr int count = 2048;

 private:
  static void fill(double (&table)[count][2], double angle) {
    table[0][0] = 1, table[0][1] = 0;
    for (int bit = 1; bit < count; bit *= 2, angle /= 2) {
      const double re = std::cos(angle), im = std::sin(angle);
      for (int k = 0; k < bit; ++k) {
        table[bit + k][0] = table[k][0] * re - table[k][1] * im;
        table[bit + k][1] = table[k][0] * im + table[k][1] * re;
      }
    }
  }

  double low_[count][2], high_[count][2];
};

// Between a block's four quarters and its remainders modulo x^m - w, x^m + w, x^m - iw and x^m + iw.
struct Butterfly {
  Four w, w2 = w * w, w3 = w2 * w;

  INLINE void split(Four (&x)[4]) const {
    const Four x1 = x[1] * w, x2 = x[2] * w2, x3 = x[3] * w3;
    const Four even = x[0] + x2, odd = x1 + x3, even_i = x[0] - x2, odd_i = x1 - x3;
    x[0] = even + odd, x[1] = even - odd, x[2] = add_i(even_i, odd_i), x[3] = subtract_i(even_i, odd_i);
  }

  // The inverse, times four.
  INLINE void join(Four (&x)[4]) const {
    const Four even = x[0] + x[1], odd = x[0] - x[1], even_i = x[2] + x[3], odd_i = x[2] - x[3];
    x[0] = even + even_i;
    x[1] = times_conjugate(subtract_i(odd, odd_i), w);
    x[2] = times_conjugate(even - even_i, w2);
    x[3] = times_conjugate(add_i(odd, odd_i), w3);
  }
};

template <bool Joins>
INLINE void pass(Four* block, long quarter, const Butterfly butterfly) {
  for (Four* at = block; at < block + quarter; ++at) {
    Four x[4];
    UNROLLED for (int q = 0; q < 4; ++q) x[q] = at[q * quarter];
    if (knob::read_ahead && !__builtin_constant_p(quarter)) {
      UNROLLED for (int q = 0; q < 4; ++q) __builtin_prefetch(at + q * quarter + knob::read_ahead);
    }
    Joins ? butterfly.join(x) : butterfly.split(x);
    UNROLLED for (int q = 0; q < 4; ++q) at[q * quarter] = x[q];
  }
}

// a · b modulo x⁴ - r. The multiples of b by powers of x are windows into r·b followed by b.
INLINE Four multiply_cubics(const Four& a, Four b, Four r) {
  const Four wrapped = b * r;
  const Four by_x2 = {_mm256_permute2f128_pd(wrapped.re, b.re, 0x21),
                      _mm256_permute2f128_pd(wrapped.im, b.im, 0x21)};
  const Four by_x = {_mm256_shuffle_pd(by_x2.re, b.re, 5), _mm256_shuffle_pd(by_x2.im, b.im, 5)};
  const Four by_x3 = {_mm256_shuffle_pd(wrapped.re, by_x2.re, 5), _mm256_shuffle_pd(wrapped.im, by_x2.im, 5)};
  const auto term = [&](int j) {
    const auto* parts = reinterpret_cast<const double*>(&a);
    return Four{_mm256_broadcast_sd(parts + j), _mm256_broadcast_sd(parts + 4 + j)};
  };
  return multiply_add(term(1), by_x, term(0) * b) + multiply_add(term(3), by_x3, term(2) * by_x2);
}

// Both of these make `a` the product of block k, times its size in vectors.
template <int Size>
INLINE void multiply_small(Four* a, Four* b, std::size_t k, const Roots& roots) {
  const Butterfly butterfly{roots(2 * k)};
  pass<false>(a, Size / 4, butterfly);
  pass<false>(b, Size / 4, butterfly);
  if constexpr (Size == 4) {
    asm("" : "+m"(*reinterpret_cast<Four(*)[4]>(a)));  // broadcasts from memory take no shuffle port
    const Four w = butterfly.w, moduli[] = {w, {-w.re, -w.im}, {-w.im, w.re}, {w.im, -w.re}};
    UNROLLED for (int q = 0; q < 4; ++q) a[q] = multiply_cubics(a[q], b[q], moduli[q]);
  } else {
    for (int q = 0; q < 4; ++q)
      multiply_small<Size / 4>(a + q * Size / 4, b + q * Size / 4, 4 * k + q, roots);
  }
  pass<true>(a, Size / 4, butterfly);
}

void multiply(Four* a, Four* b, long size, std::size_t k, const Roots& roots) {
  if (size == knob::unrolled_size) {
    multiply_small<knob::unrolled_size>(a, b, k, roots);
    return;
  }
  const Butterfly butterfly{roots(2 * k)};
  const long quarter = size / 4;
  pass<false>(a, quarter, butterfly);
  pass<false>(b, quarter, butterfly);
  for (int q = 0; q < 4; ++q) multiply(a + q * quarter, b + q * quarter, quarter, 4 * k + q, roots);
  pass<true>(a, quarter, butterfly);
}

constexpr int digit_bits = 8;

// Reads four coefficients at a time, which are zero past their end, and notes the bits that occur.
class Reader {
 public:
  explicit Reader(pieces::Polynomial from) : from_(from) {}

  INLINE __m256d load(long at) {
    __m128i four = {};
    if (at + 4 <= from_.count) {
      four = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from_.values + at));
    } else if (at < from_.count) {
      four = load_last(at);
    }
    seen_ |= four;
    return _mm256_cvtepi32_pd(four);
  }
  bool saw_only_digits() const { return _mm_testz_si128(seen_, _mm_set1_epi32(-(1 << digit_bits))); }

 private:
  INLINE __m128i load_last(long at) const {
    const __m128i wanted = _mm_cmpgt_epi32(_mm_set1_epi32(from_.count - at), _mm_setr_epi32(0, 1, 2, 3));
    return _mm_maskload_epi32(reinterpret_cast<const int*>(from_.values + at), wanted);
  }

  pieces::Polynomial from_;
  __m128i seen_ = {};
};

// Writes those of four coefficients that lie before `count`.
INLINE void store_rounded(unsigned* c, long count, long at, __m256d values) {
  const __m256d whole = values + 0x1.8p52;  // its low 32 bits are the nearest integer's
  const __m128i rounded = _mm256_castsi256_si128(
      _mm256_permutevar8x32_epi32(__m256i(whole), _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6)));
  if (at + 4 <= count) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(c + at), rounded);
  } else if (at < count) {
    std::memcpy(c + at, &rounded, (count - at) * sizeof *c);
  }
}

bool multiply_digits(pieces::Polynomial a, pieces::Polynomial b, unsigned* c) {
  const long terms = a.count + b.count - 1;
  if (terms > pieces::most_terms) return false;
  long quarter = knob::unrolled_size;
  while (32 * quarter < terms) quarter *= 4;
  const long size = 4 * quarter;
  const Roots roots;
  const Butterfly butterfly{roots(4)};  // block 2 has the modulus x^N - i
  // Aligned here: what an aligned `new` frees is too small for the next one, and the heap would only grow.
  constexpr long gap = 32;  // keeps x and y in different cache sets
  const std::unique_ptr<char[]> memory(new char[(2 * size + gap + 1) * sizeof(Four)]);
  char* const aligned = memory.get() + -reinterpret_cast<std::uintptr_t>(memory.get()) % alignof(Four);
  Four *const x = reinterpret_cast<Four*>(aligned), *const y = x + size + gap;

  for (const auto& [from, to] : {std::pair(a, x), std::pair(b, y)}) {
    Reader digits(from);
    for (long i = 0; i < quarter; ++i) {
      Four v[4];
      UNROLLED for (long q = 0; q < 4; ++q)
          v[q] = {digits.load(4 * (q * quarter + i)), digits.load(4 * (size + q * quarter + i))};
      butterfly.split(v);
      UNROLLED for (int q = 0; q < 4; ++q) to[q * quarter + i] = v[q];
    }
    if (!digits.saw_only_digits()) return false;
  }
  for (int q = 0; q < 4; ++q) multiply(x + q * quarter, y + q * quarter, quarter, 8 + q, roots);
  for (long i = 0; i < quarter; ++i) {
    Four v[4];
    UNROLLED for (int q = 0; q < 4; ++q) v[q] = x[q * quarter + i];
    butterfly.join(v);
    UNROLLED for (long q = 0; q < 4; ++q) {
      store_rounded(c, terms, 4 * (q * quarter + i), v[q].re * (1.0 / size));
      store_rounded(c, terms, 4 * (size + q * quarter + i), v[q].im * (1.0 / size));
    }
  }
  return true;
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the judge declares it so
void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c) {
  pieces::multiply<digit_bits>(multiply_digits, {a, n + 1L}, {b, m + 1L}, c);
}
