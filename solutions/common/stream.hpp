// Writes that go past the cache, which saves reading each line first. Call _mm_sfence() after the last.
#pragma once

#include "common/avx2.hpp"

namespace avx2 {

// Any addresses. Only whole lines are streamed: a part of one would be slower than an ordinary store.
INLINE void stream_copy(float* to, const float* from, long count, long read_ahead = 0) {
  const long head = std::min<long>(count, -std::uintptr_t(to) % 64 / sizeof(float));
  if (head > 0) std::memcpy(to, from, head * sizeof(float));
  long i = head;
  for (; i + 16 <= count; i += 16) {
    if (read_ahead != 0) prefetch<1>(from + i + read_ahead);
    _mm256_stream_ps(to + i, load_floats(from + i));
    _mm256_stream_ps(to + i + 8, load_floats(from + i + 8));
  }
  if (i < count) std::memcpy(to + i, from + i, (count - i) * sizeof(float));
}

}  // namespace avx2
