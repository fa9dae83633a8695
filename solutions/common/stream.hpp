// Copies to memory that will not be read soon. Call _mm_sfence() after the last.
#pragma once

#include "common/avx2.hpp"

// Writing past the cache saves reading each line first. But one core of a Skylake server is limited by its
// few buffers for such writes, and does better to prefetch and store.
namespace knob {
#if defined(__skylake_avx512__) || defined(__cascadelake__) || defined(__cooperlake__)
constexpr bool bypass_cache = false;
#else
constexpr bool bypass_cache = true;
#endif
}  // namespace knob

namespace avx2 {

// Any addresses. Only whole lines are streamed: a part of one would be slower than an ordinary store.
// A later copy reads `read_ahead` floats further on, if that is not 0, and writes `write_ahead` further on.
INLINE void stream_copy(float* to, const float* from, long count, long write_ahead, long read_ahead = 0) {
  const long head = std::min<long>(count, -std::uintptr_t(to) % 64 / sizeof(float));
  if (head > 0) std::memcpy(to, from, head * sizeof(float));
  long i = head;
  for (; i + 16 <= count; i += 16) {
    if (read_ahead != 0) prefetch<1>(from + i + read_ahead);
    if (!knob::bypass_cache) prefetch<1>(to + i + write_ahead);
    UNROLLED for (int v = 0; v < 16; v += 8) {
      if (knob::bypass_cache) _mm256_stream_ps(to + i + v, load_floats(from + i + v));
      if (!knob::bypass_cache) _mm256_store_ps(to + i + v, load_floats(from + i + v));
    }
  }
  if (i == count) return;
  if (!knob::bypass_cache) prefetch<1>(to + i + write_ahead);
  std::memcpy(to + i, from + i, (count - i) * sizeof(float));
}

}  // namespace avx2
