// A wide row is one copy between its margins. A narrow one is a few permutations, worked out once for all
// rows.
#include <vector>

#include "../padding.hpp"
#include "common/stream.hpp"

namespace knob {
constexpr int narrow_limit = 128;  // rows of up to this many floats count as narrow
constexpr int read_ahead = 512;    // floats by which prefetching leads; 0 for none
}  // namespace knob

namespace {

void pad_wide_rows(const Padding& padding, const float* x, float* y) {
  const long columns = padding.columns();
  const long begin = std::clamp(padding.left, 0L, columns),
             end = std::clamp(padding.left + padding.w, begin, columns);
  // In a cropped row, what lies straight ahead may be left out, so prefetching leads by whole rows.
  const bool cropped = end - begin < padding.w && padding.w <= 16 * knob::read_ahead;
  const long ahead = cropped ? (knob::read_ahead + columns - 1) / columns * padding.w : knob::read_ahead;
  padding.for_each_row(x, y, [&](const float* from, float* to) {
    if (!from) {
      std::fill_n(to, columns, padding.value);
      return;
    }
    padding.pad_columns(from, to, 0, begin);
    if (begin < end)
      avx2::stream_copy(to + begin, from + begin - padding.left, end - begin, knob::read_ahead, ahead);
    padding.pad_columns(from, to, end, columns);
  });
  _mm_sfence();
}

// Eight columns of the output. They come from eight adjacent ones of the input, unless they wrap around.
struct Chunk {
  long first = 0;
  bool adjacent = true;
  int places[8] = {};  // from `first`; negative for the constant

  Chunk(const Padding& padding, long column) : first(padding.w) {
    for (int k = 0; k < 8; ++k) {
      places[k] = padding.source_column(std::min(column + k, padding.columns() - 1));
      if (places[k] >= 0) first = std::min<long>(first, places[k]);
    }
    for (int& place : places) adjacent &= (place -= first) < 8;
  }

  INLINE __m256 take(const float* row, __m256 value) const {
    const auto index = __m256i(avx2::load_floats(reinterpret_cast<const float*>(places)));
    if (!adjacent) return _mm256_i32gather_ps(row + first, index, 4);
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(avx2::load_floats(row + first), index), value,
                            __m256(index));
  }
};

// A chunk may read and write past its row. The next row mends that, and the last few go one by one.
void pad_narrow_rows(const Padding padding, const float* x, float* y) {
  std::vector<Chunk> table;
  for (long j = 0; j < padding.columns(); j += 8) table.emplace_back(padding, j);
  const Chunk *const chunks = table.data(), *const chunks_end = chunks + table.size();
  const float* const x_end = x + padding.planes * padding.h * padding.w;
  const float* const y_end = y + padding.planes * padding.rows() * padding.columns();
  const __m256 value = _mm256_set1_ps(padding.value);
  padding.for_each_row(x, y, [&](const float* from, float* to) {
    if (y_end - to < padding.columns() + 8 || (from && x_end - from < padding.w + 8)) {
      padding.pad_columns(from, to, 0, padding.columns());
      return;
    }
    if (knob::read_ahead) __builtin_prefetch(to + knob::read_ahead, 1);
    for (const Chunk* chunk = chunks; chunk < chunks_end; ++chunk, to += 8)
      avx2::store_anywhere(to, __m256i(from ? chunk->take(from, value) : value));
  });
}

}  // namespace

void pad2d(int planes, int h, int w, int top, int bottom, int left, int right, int mode, float value,
           const float* x, float* y) {
  const Padding padding{planes, h, w, top, bottom, left, right, mode, value};
  if (padding.columns() <= knob::narrow_limit) {
    pad_narrow_rows(padding, x, y);
  } else {
    pad_wide_rows(padding, x, y);
  }
}
