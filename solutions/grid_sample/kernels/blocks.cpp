// Works on a block of outputs at a time: finds its taps once, samples a few channels into a buffer, and
// streams the buffer's rows out to their planes.
#include "common/stream.hpp"
#include "samplers.hpp"

namespace knob {
constexpr int block_rows = 1;       // of outputs
constexpr int block_columns = 128;  // of outputs
constexpr bool gathers = false;     // a gather for each channel, in place of vectors along the channels
constexpr bool window = false;      // first copy the pixels that a block reads into a small buffer
constexpr int vectors_ahead = 4;    // with more, prefetch the pixels of the points this far on
constexpr int rows_ahead = 5;       // with up to four channels, prefetch this far below a point; 0 for none
constexpr bool fetch_early = true;  // and if the points scatter, their pixels while the taps are found
}  // namespace knob
static_assert(knob::block_rows > 0 && knob::block_columns > 0 && knob::block_columns % 8 == 0,
              "a row is whole vectors");
static_assert(knob::block_rows * knob::block_columns <= 4096,
              "a block's taps and results must stay in the cache");

namespace {

constexpr int block_vectors = knob::block_rows * knob::block_columns / 8;
constexpr long window_floats = 80 * 1024 / sizeof(float);

alignas(64) Taps block_taps[block_vectors];
alignas(64) int block_offsets[block_vectors + knob::vectors_ahead][8];
alignas(64) __m256 results[batch][block_vectors + 2];
alignas(64) float window[window_floats + batch];

// Channels is 0 for more than four. Near the image's end, where whole vectors cannot be read, it gathers.
// False if a result is NaN.
template <int Channels>
bool sample(const Image image, int vectors, int first_channel) {
  const int last_safe = image.size - image.down - image.right - first_channel - batch;
  const bool scattered = Image::scatters(block_taps[0]);
  __m256 nans = {};
  for (int v = 0; v < vectors; ++v) {
    const Taps& taps = block_taps[v];
    const int *offsets = block_offsets[v],
              *ahead = knob::vectors_ahead ? block_offsets[v + knob::vectors_ahead] : nullptr;
    const auto put = [v, &nans](int k, __m256 values) __attribute__((always_inline)) {
      results[k][v] = values;
      nans = _mm256_or_ps(nans, _mm256_cmp_ps(values, values, _CMP_UNORD_Q));
    };
    const auto all = Ints(avx2::load(offsets));
    if (knob::rows_ahead && Channels > 0 && !scattered) {  // a guess: grids tend to move down the image
      UNROLLED for (int p = 0; p < 8; p += 2)
          avx2::prefetch<1>(image.data + knob::rows_ahead * image.down + offsets[p]);
    }
    if (knob::gathers || _mm256_movemask_ps(__m256(all > last_safe))) {
      for (int k = 0; k < std::min(batch, image.c - first_channel); ++k)
        put(k, gather_channel(image, taps, all, first_channel + k));
    } else if constexpr (Channels == 0) {
      sample_batch(image, taps, offsets, ahead, first_channel, put);
    } else if constexpr (Channels == 1) {
      put(0, sample_pairs(image, taps, offsets));
    } else {
      sample_runs<Channels>(image, taps, offsets, put);
    }
  }
  return _mm256_movemask_ps(nans) == 0;
}

constexpr decltype(&sample<0>) samplers[] = {sample<0>, sample<1>, sample<2>, sample<3>, sample<4>};

// The copy of the block's bounding box, if that fits; otherwise the image itself.
Image through_window(const Sampling& s, const Image& image, int vectors) {
  if (!knob::window || s.c > batch) return image;
  Ints least[] = {block_taps[0].x.first, block_taps[0].y.first}, most[] = {least[0], least[1]};
  for (int v = 1; v < vectors; ++v) {
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
      const Ints at = axis == 0 ? block_taps[v].x.first : block_taps[v].y.first;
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
  return {s, window, window_floats + batch, static_cast<int>(-top * pitch - left * s.c),
          static_cast<int>(pitch)};
}

// Returns the number of vectors. A test for prefetching inside the loop would slow down smooth grids.
template <bool Prefetch>
int find_taps(const Sampling& s, const Image& image, const float* grid, long height, long width) {
  const Axis across(s, s.w), down(s, s.h);
  int vectors = 0;
  for (long i = 0; i < height; ++i) {
    for (long j = 0; j < width; j += 8) {
      const float* points = grid + 2 * (i * s.wo + j);
      const Taps& taps = block_taps[vectors++] = taps_at(points, width - j, across, down);
      if (Prefetch) image.prefetch(taps);
      avx2::prefetch<1>(points + 2 * knob::block_columns);
    }
  }
  return vectors;
}

void sample_by_definition(const Sampling& s, const float* image, const float* grid, float* y, long height,
                          long width) {
  for (long i = 0; i < height; ++i)
    for (long point = i * s.wo; point < i * s.wo + width; ++point)
      s.run_point(image, grid + 2 * point, y + point);
}

void sample_block(const Sampling& s, const Image& whole, const float* grid, float* y, long height,
                  long width) {
  // If the block before scattered, this one is likely to.
  const bool scattered = knob::fetch_early && s.c <= 4 && Image::scatters(block_taps[0]);
  const int vectors = scattered ? find_taps<true>(s, whole, grid, height, width)
                                : find_taps<false>(s, whole, grid, height, width);
  const Image image = through_window(s, whole, vectors);
  for (int v = 0; v < vectors; ++v) avx2::store(block_offsets[v], __m256i(image.offsets(block_taps[v])));
  for (int first = 0; first < s.c; first += batch) {
    const int channels = std::min<int>(batch, s.c - first);
    if (!samplers[s.c <= 4 ? s.c : 0](image, vectors, first)) {  // it may come from a pixel of weight 0
      sample_by_definition(s, whole.data, grid, y, height, width);
      return;
    }
    for (int k = 0; k < channels; ++k)
      for (long i = 0; i < height; ++i)
        avx2::stream_copy(y + ((first + k) * s.ho + i) * s.wo,
                          reinterpret_cast<const float*>(results[k] + i * (vectors / height)), width,
                          knob::block_columns);
  }
}

}  // namespace

void grid_sample(int n, int c, int h, int w, int ho, int wo, int padding, int align_corners, const float* x,
                 const float* grid, float* y) {
  const Sampling s{n, c, h, w, ho, wo, padding, align_corners != 0};
  const long size = s.h * s.w * s.c;
  // Offsets are ints, and a float must be able to name each pixel of a side.
  if (size == 0 || size >= 1L << 31 || std::max(h, w) > 1 << 24) {
    s.run(x, grid, y);
    return;
  }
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
