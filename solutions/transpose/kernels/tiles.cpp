// A tile is transposed into a buffer, whose rows are then streamed out. So both matrices are visited in long
// runs, whatever their leading dimensions do to the cache's sets.
#include "common/shuffles.hpp"
#include "common/stream.hpp"

namespace knob {
constexpr int tile_rows = 128;     // the length of a run in b
constexpr int tile_columns = 512;  // the length of a run in a
constexpr int rows_ahead = 8;      // by which prefetching leads; 0 for none
}  // namespace knob
static_assert(knob::tile_rows > 0 && knob::tile_rows % 32 == 0, "a run is whole pairs of lines");
static_assert(knob::tile_columns > 0 && knob::tile_columns % 16 == 0, "a run is whole lines");

namespace {

alignas(64) float buffer[knob::tile_columns][knob::tile_rows + 16];

// Eight rows and four columns.
INLINE void turn(const float* from, long lda, int i, int j) {
  __m256i rows[4];
  UNROLLED for (int r = 0; r < 4; ++r) rows[r] =
      __m256i(avx2::load_halves(from + r * lda, from + (r + 4) * lda));
  avx2::transpose_halves<4>(rows);
  UNROLLED for (int r = 0; r < 4; ++r) avx2::store(buffer[j + r] + i, rows[r]);
}

// Whole groups of four columns are read, so the last rows, where that could pass `end`, go one by one.
void fill_buffer(const float* tile, long lda, int height, int width, const float* end) {
  const long ahead = lda < 64 ? 64 * knob::rows_ahead : knob::rows_ahead * lda;
  int i = 0;
  for (; i + 8 <= height && end - tile >= (i + 7) * lda + width + 3; i += 8) {
    for (int j = 0; j < width; j += 4) {
      const float* from = tile + i * lda + j;
      if (knob::rows_ahead) {  // two of the eight rows, so that four steps ask for a line of each
        avx2::prefetch<1>(from + ahead + j / 4 % 4 * lda);
        avx2::prefetch<1>(from + ahead + (j / 4 % 4 + 4) * lda);
      }
      turn(from, lda, i, j);
    }
  }
  for (; i < height; ++i)
    for (int j = 0; j < width; ++j) buffer[j][i] = tile[i * lda + j];
}

// The lines at the ends of a run that is not aligned cannot be streamed, so they are read in good time.
void empty_buffer(float* tile, long ldb, int height, int width) {
  const long ahead = width < 16 ? knob::tile_rows : 2 * ldb;
  for (int j = 0; j < width; ++j) {
    const float* later = tile + (j + 8) * ldb;
    if (j + 8 < width && std::uintptr_t(later) % 64 != 0)
      __builtin_prefetch(later), __builtin_prefetch(later + height);
    avx2::stream_copy(tile + j * ldb, buffer[j], height, ahead);
  }
}

}  // namespace

void transpose(int rows, int columns, const float* a, int lda, float* b, int ldb) {
  for (long top = 0; top < rows; top += knob::tile_rows) {
    for (long left = 0; left < columns; left += knob::tile_columns) {
      const int height = std::min<long>(knob::tile_rows, rows - top),
                width = std::min<long>(knob::tile_columns, columns - left);
      fill_buffer(a + top * lda + left, lda, height, width, a + (rows - 1L) * lda + columns);
      empty_buffer(b + left * ldb + top, ldb, height, width);
    }
  }
  _mm_sfence();
}
