// Works on a block of outputs at a time: finds its taps once, samples a few channels into a buffer, and
// streams the buffer's rows out to their planes.
#include "common/stream.hpp"
#include "taps.hpp"

namespace knob {
constexpr int block_rows = 1;       // of outputs
constexpr int block_columns = 512;  // of outputs
constexpr bool gathers = false;     // a gather for each channel, in place of vectors along the channels
constexpr bool window = false;      // first copy the pixels that a block reads into a small buffer
constexpr bool prefetch = true;     // a block's pixels, as its taps are found
}  // namespace knob
static_assert(knob::block_rows > 0 && knob::block_columns > 0 && knob::block_columns % 8 == 0,
              "a row is whole vectors");
static_assert(knob::block_rows * knob::block_columns <= 4096,
              "a block's taps and results must stay in the cache");

namespace {

constexpr int block_vectors = knob::block_rows * knob::block_columns / 8;
constexpr int batch = 16;  // channels at a time: a cache line of each pixel
constexpr long window_floats = 80 * 1024 / sizeof(float);

// Pixel (row, column) is at data + origin + row · pitch + column · c.
struct Image {
  const float* data;
  long size;
  int origin, pitch, c;
  int steps[4];  // from a point's first pixel to each of its four

  Image(const Sampling& s, const float* data, long size, int origin, int pitch)
      : data(data),
        size(size),
        origin(origin),
        pitch(pitch),
        c(s.c),
        steps{0, s.w > 1 ? c : 0, s.h > 1 ? pitch : 0} {
    steps[3] = steps[1] + steps[2];
  }

  INLINE Ints offsets(const Taps& taps) const { return origin + taps.row * pitch + taps.column * c; }
};

alignas(64) Taps block_taps[block_vectors];
alignas(64) __m256 results[batch][block_vectors + 2];
alignas(64) float window[window_floats + 4];

INLINE __m256 gather_channel(const Image& image, const Taps& taps, Ints offsets, int channel) {
  __m256 sum = {};
  UNROLLED for (int t = 0; t < 4; ++t) sum +=
      taps.weights[t] * _mm256_i32gather_ps(image.data + channel + image.steps[t], __m256i(offsets), 4);
  return sum;
}

// Four channels of point p fill the low half of a vector, and those of point p + 4 the high half.
INLINE void sample_four(const Image& image, const Taps& taps, const int* offsets, int channel,
                        __m256i (&sums)[4]) {
  UNROLLED for (int p = 0; p < 4; ++p) {
    const float *low = image.data + channel + offsets[p], *high = image.data + channel + offsets[p + 4];
    __m256 sum = {};
    UNROLLED for (int t = 0; t < 4; ++t) sum +=
        _mm256_permutevar_ps(taps.weights[t], _mm256_set1_epi32(p)) *
        avx2::load_halves(low + image.steps[t], high + image.steps[t]);
    sums[p] = __m256i(sum);
  }
  avx2::transpose_halves<4>(sums);
}

void sample(const Image image, int vectors, int first_channel, int channels) {
  const int last_safe = image.size - image.steps[3] - first_channel - (channels + 3) / 4 * 4;
  for (int v = 0; v < vectors; ++v) {
    const Taps& taps = block_taps[v];
    Ints offsets = image.offsets(taps);
    if (knob::gathers || _mm256_movemask_ps(__m256(offsets > last_safe))) {
      for (int k = 0; k < channels; ++k)
        results[k][v] = gather_channel(image, taps, offsets, first_channel + k);
      continue;
    }
    alignas(32) int each[8];
    avx2::store(each, __m256i(offsets));
    asm("" : "+m"(each));  // loads are cheaper than extracting lanes
    for (int k = 0; k < channels; k += 4) {
      __m256i sums[4];
      sample_four(image, taps, each, first_channel + k, sums);
      UNROLLED for (int i = 0; i < 4; ++i) results[k + i][v] = __m256(sums[i]);
    }
  }
}

// The copy of the block's bounding box, if that fits; otherwise the image itself.
Image through_window(const Sampling& s, const Image& image, int vectors) {
  if (!knob::window || s.c > batch) return image;
  Ints least[] = {block_taps[0].column, block_taps[0].row}, most[] = {least[0], least[1]};
  for (int v = 1; v < vectors; ++v) {
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
      const Ints at = axis == 0 ? block_taps[v].column : block_taps[v].row;
      least[axis] = at < least[axis] ? at : least[axis];
      most[axis] = at > most[axis] ? at : most[axis];
    }
  }
  long left = s.w, top = s.h, right = 0, bottom = 0;
  for (int i = 0; i < 8; ++i) {
    left = std::min<long>(left, least[0][i]), right = std::max<long>(right, most[0][i] + 2);
    top = std::min<long>(top, least[1][i]), bottom = std::max<long>(bottom, most[1][i] + 2);
  }
  const long pitch = (std::min(right, s.w) - left) * s.c, height = std::min(bottom, s.h) - top;
  if (pitch * height > window_floats) return image;
  for (long i = 0; i < height; ++i)
    std::memcpy(window + i * pitch, image.data + (top + i) * image.pitch + left * s.c, pitch * sizeof(float));
  return {s, window, window_floats + 4, static_cast<int>(-top * pitch - left * s.c), static_cast<int>(pitch)};
}

void sample_block(const Sampling& s, const Image& whole, const float* grid, float* y, long height,
                  long width) {
  const Axis across(s, s.w), down(s, s.h);
  int vectors = 0;
  for (long i = 0; i < height; ++i) {
    for (long j = 0; j < width; j += 8) {
      const float* points = grid + 2 * (i * s.wo + j);
      const Taps& taps = block_taps[vectors++] = taps_at(points, width - j, across, down);
      avx2::prefetch<1>(points + 2 * knob::block_columns);
      if (!knob::prefetch) continue;
      const float* lower = whole.data + whole.offsets(taps)[0] + whole.steps[2];
      for (int k = 0; k < std::min(8 * whole.c, 512); k += 16) avx2::prefetch<1>(lower + k);
    }
  }
  const Image image = through_window(s, whole, vectors);
  for (int first = 0; first < s.c; first += batch) {
    const int channels = std::min<int>(batch, s.c - first);
    sample(image, vectors, first, channels);
    for (int k = 0; k < channels; ++k)
      for (long i = 0; i < height; ++i)
        avx2::stream_copy(y + ((first + k) * s.ho + i) * s.wo,
                          reinterpret_cast<const float*>(results[k] + i * (vectors / height)), width);
  }
}

}  // namespace

// One image must have fewer than 2^31 elements.
void grid_sample(int n, int c, int h, int w, int ho, int wo, int padding, int align_corners, const float* x,
                 const float* grid, float* y) {
  const Sampling s{n, c, h, w, ho, wo, padding, align_corners != 0};
  const long size = s.h * s.w * s.c;
  for (long index = 0; index < n; ++index, grid += 2 * s.ho * wo, y += s.c * ho * wo) {
    const Image image(s, x + index * size, size, 0, w * c);
    for (long top = 0; top < ho; top += knob::block_rows)
      for (long left = 0; left < wo; left += knob::block_columns)
        sample_block(s, image, grid + 2 * (top * wo + left), y + top * wo + left,
                     std::min<long>(knob::block_rows, ho - top),
                     std::min<long>(knob::block_columns, wo - left));
  }
  _mm_sfence();
}
