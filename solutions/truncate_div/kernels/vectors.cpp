// Eight quotients at a time, with the three arrays prefetched.
#include "../quotient.hpp"
#include "common/stream.hpp"

namespace knob {
constexpr bool multiply_by_scalar = true;  // in place of dividing by an integer scalar
constexpr int read_ahead = 256;            // elements by which prefetching leads; it goes all the way to L1
}  // namespace knob

namespace {

constexpr long lanes = 8, line_elements = 16;

struct FloatDivision {
  INLINE __m256i operator()(__m256i a, __m256i b) const {
    return __m256i(_mm256_round_ps(__m256(a) / __m256(b), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
  }
};

// A quotient of 32-bit integers that is not whole lies at least 2^-31 of its size from a whole number, so its
// rounding to a double never reaches one. 2^31 does not fit, and the conversion then gives INT32_MIN.
struct IntegerDivision {
  static INLINE __m128i half(__m128i a, __m128i b) {
    return _mm256_cvttpd_epi32(_mm256_cvtepi32_pd(a) / _mm256_cvtepi32_pd(b));
  }

  INLINE __m256i operator()(__m256i a, __m256i b) const {
    const __m256i both =
        _mm256_set_m128i(half(_mm256_extracti128_si256(a, 1), _mm256_extracti128_si256(b, 1)),
                         half(_mm256_castsi256_si128(a), _mm256_castsi256_si128(b)));
    return _mm256_andnot_si256(_mm256_cmpeq_epi32(b, _mm256_setzero_si256()), both);
  }
};

// After Granlund and Montgomery (1994). With d <= 2^bits and m = ceil(2^(31 + bits) / d), m * d exceeds that
// power by less than 2^bits. So n * m >> (31 + bits) is n / d for every n up to 2^31, and m has 32 bits.
class IntegerMultiplication {
 public:
  explicit IntegerMultiplication(std::int32_t divisor) {
    const std::uint64_t magnitude = std::max<std::int64_t>(std::abs(std::int64_t{divisor}), 1);
    int bits = 0;
    while (std::uint64_t{1} << bits < magnitude) ++bits;
    multiplier_ = _mm256_set1_epi64x(((std::uint64_t{1} << (31 + bits)) + magnitude - 1) / magnitude);
    shift_ = _mm256_set1_epi64x(31 + bits);
  }

  // _mm256_sign_epi32 also clears the lanes where the divisor is 0.
  INLINE __m256i operator()(__m256i a, __m256i b) const {
    const __m256i magnitudes = _mm256_abs_epi32(a);
    const __m256i even = of_even_lanes(magnitudes), odd = of_even_lanes(_mm256_srli_epi64(magnitudes, 32));
    return _mm256_sign_epi32(_mm256_sign_epi32(even | _mm256_slli_epi64(odd, 32), a), b);
  }

 private:
  INLINE __m256i of_even_lanes(__m256i v) const {
    return _mm256_srlv_epi64(_mm256_mul_epu32(v, multiplier_), shift_);
  }

  __m256i multiplier_, shift_;
};

INLINE __m256i load_lanes(const void* from) {
  return __m256i(avx2::load_floats(static_cast<const float*>(from)));
}

// Whole cache lines of y are done in vectors, and what is before and after them one by one.
template <class T, bool IsScalar, class Division>
void divide_lines(long count, const void* dividends, const void* divisors, void* quotients, Division divide) {
  const auto *const a = static_cast<const T*>(dividends), *const b = static_cast<const T*>(divisors);
  auto* const y = static_cast<T*>(quotients);
  const long head =
      std::min<long>(count, -reinterpret_cast<std::uintptr_t>(y) % avx2::line_bytes / sizeof(T));
  const long end = head + (count - head) / line_elements * line_elements;
  std::int32_t scalar_bits = 0;
  if (IsScalar) std::memcpy(&scalar_bits, b, sizeof scalar_bits);
  const __m256i scalar = _mm256_set1_epi32(scalar_bits);

  divide_each(a, b, !IsScalar, y, 0, head);
  for (long line = head; line < end; line += line_elements) {
    __builtin_prefetch(a + line + knob::read_ahead);
    if (!IsScalar) __builtin_prefetch(b + line + knob::read_ahead);
    if (!knob::bypass_cache) __builtin_prefetch(y + line + knob::read_ahead);
    UNROLLED for (long i = line; i < line + line_elements; i += lanes) {
      const __m256i result = divide(load_lanes(a + i), IsScalar ? scalar : load_lanes(b + i));
      if (knob::bypass_cache) _mm256_stream_si256(reinterpret_cast<__m256i*>(y + i), result);
      if (!knob::bypass_cache) avx2::store(y + i, result);
    }
  }
  divide_each(a, b, !IsScalar, y, end, count);
  _mm_sfence();
}

}  // namespace

void truncate_div(int is_float, long count, const void* a, long divisor_count, const void* b, void* y) {
  using std::int32_t;
  if (is_float && divisor_count == 1) {
    divide_lines<float, true>(count, a, b, y, FloatDivision());
  } else if (is_float) {
    divide_lines<float, false>(count, a, b, y, FloatDivision());
  } else if (divisor_count != 1) {
    divide_lines<int32_t, false>(count, a, b, y, IntegerDivision());
  } else if (knob::multiply_by_scalar) {
    divide_lines<int32_t, true>(count, a, b, y, IntegerMultiplication(*static_cast<const int32_t*>(b)));
  } else {
    divide_lines<int32_t, true>(count, a, b, y, IntegerDivision());
  }
}
