// dx is written once, row by row, from the rows of g that pad2d fills from it. A wide row is a copy, to which
// the margins are added. A narrow one is a sum of a few permutations, worked out once for all rows; or, if
// the margins are constants and add nothing, just a few vectors.
#include <vector>

#include "common/stream.hpp"
#include "pad2d/padding.hpp"

namespace knob {
constexpr int narrow_limit = 64;  // rows of up to this many floats count as narrow
constexpr int read_ahead = 512;   // floats by which prefetching leads
}  // namespace knob

namespace {

constexpr long lanes = 8;

// For each row of a plane of dx, where its rows start in a plane of g.
using Sources = std::vector<std::vector<long>>;

Sources sources_of_rows(const Padding& padding) {
  Sources sources(padding.h);
  for (long i = 0; i < padding.rows(); ++i)
    if (const long row = padding.source_row(i); row >= 0) sources[row].push_back(i * padding.columns());
  return sources;
}

class WideRows {
 public:
  explicit WideRows(const Padding& padding)
      : width_(padding.w),
        left_(padding.left),
        begin_(std::clamp(-padding.left, 0L, width_)),
        end_(std::clamp(padding.columns() - padding.left, begin_, width_)) {
    const auto add_margin = [&](long first, long last) {
      for (long j = std::max(first, 0L); j < std::min(last, padding.columns()); ++j)
        if (const long column = padding.source_column(j); column >= 0) margins_.push_back({j, column});
    };
    add_margin(0, left_);
    add_margin(left_ + width_, padding.columns());
  }

  void fold(const float* plane, const std::vector<long>& sources, float* to) const {
    if (sources.empty() || begin_ == end_) {
      std::fill_n(to, width_, 0.f);
    } else {
      std::fill(to, to + begin_, 0.f);
      set_interior(plane + left_ + begin_, sources, to + begin_);
      std::fill(to + end_, to + width_, 0.f);
    }
    for (const long source : sources)
      for (const auto& [from, onto] : margins_) to[onto] += plane[source + from];
  }

 private:
  struct Margin {
    long from, onto;  // columns of g and of dx
  };

  void set_interior(const float* from, const std::vector<long>& sources, float* to) const {
    const long count = end_ - begin_;
    if (sources.size() == 1) {
      avx2::stream_copy(to, from + sources[0], count, knob::read_ahead, knob::read_ahead);
      return;
    }
    long j = 0;
    for (; j + lanes <= count; j += lanes) {
      __m256 sum = _mm256_setzero_ps();
      for (const long source : sources) {
        avx2::prefetch<1>(from + source + j + knob::read_ahead);
        sum += avx2::load_floats(from + source + j);
      }
      avx2::prefetch<1>(to + j + knob::read_ahead);
      avx2::store_anywhere(to + j, __m256i(sum));
    }
    for (; j < count; ++j) {
      to[j] = 0;
      for (const long source : sources) to[j] += from[source + j];
    }
  }

  long width_, left_;
  long begin_, end_;  // the columns of dx that are not cropped
  std::vector<Margin> margins_;
};

// It reads up to a vector past a row of g, and writes up to a vector past the row of dx.
class NarrowRows {
 public:
  explicit NarrowRows(const Padding& padding) : chunks_((padding.w + lanes - 1) / lanes) {
    for (long j = 0; j < padding.columns(); ++j) {
      const long column = padding.source_column(j), lane = column % lanes;
      if (column < 0) continue;
      auto& terms = chunks_[column / lanes];
      auto term = std::find_if(terms.begin(), terms.end(), [&](const Term& known) {
        return j - known.first < lanes && known.used[lane] == 0;
      });
      if (term == terms.end()) term = terms.insert(term, Term{{}, {}, j});
      term->places[lane] = j - term->first;
      term->used[lane] = -1;
    }
  }

  INLINE void fold(const float* plane, const std::vector<long>& sources, float* to) const {
    for (const auto& terms : chunks_) {
      __m256 sum = _mm256_setzero_ps();
      for (const long source : sources)
        for (const Term& term : terms) sum += term.take(plane + source);
      avx2::prefetch<1>(to + knob::read_ahead);
      avx2::store_anywhere(to, __m256i(sum));
      to += lanes;
    }
  }

 private:
  // What eight adjacent columns of g add to a chunk of eight columns of dx, at most one to each.
  struct alignas(avx2::vector_bytes) Term {
    int places[lanes] = {};  // from `first`
    int used[lanes] = {};    // all ones in a lane that gets something
    long first = 0;

    INLINE __m256 take(const float* row) const {
      avx2::prefetch<1>(row + first + knob::read_ahead);
      const __m256 moved = _mm256_permutevar8x32_ps(avx2::load_floats(row + first), avx2::load(places));
      return _mm256_and_ps(moved, __m256(avx2::load(used)));
    }
  };

  std::vector<std::vector<Term>> chunks_;
};

// For constant margins on all sides. It oversteps its rows as NarrowRows does.
void crop_planes(const Padding& padding, long planes, const float* g, float* dx) {
  const long width = padding.w, columns = padding.columns(), g_plane_size = padding.rows() * columns;
  for (long plane = 0; plane < planes; ++plane) {
    const float* from = g + plane * g_plane_size + padding.top * columns + padding.left;
    for (long row = 0; row < padding.h; ++row, from += columns, dx += width) {
      for (long j = 0; j < width; j += lanes) {
        avx2::prefetch<1>(from + j + knob::read_ahead);
        avx2::prefetch<1>(dx + j + knob::read_ahead);
        avx2::store_anywhere(dx + j, __m256i(avx2::load_floats(from + j)));
      }
    }
  }
}

template <class Rows>
void fold_planes(const Padding& padding, long first_plane, long end_plane, const float* g, float* dx) {
  if (first_plane == end_plane) return;
  const Rows rows(padding);
  const Sources sources = sources_of_rows(padding);
  const long g_plane_size = padding.rows() * padding.columns(), width = padding.w;
  float* to = dx + first_plane * padding.h * width;
  for (long plane = first_plane; plane < end_plane; ++plane)
    for (const auto& of_row : sources) {
      rows.fold(g + plane * g_plane_size, of_row, to);
      to += width;
    }
}

}  // namespace

void pad2d_grad(int planes, int h, int w, int top, int bottom, int left, int right, int mode, const float* g,
                float* dx) {
  const Padding padding{planes, h, w, top, bottom, left, right, mode, 0};
  // The last planes go the wide way, which stays within its rows. They hold a vector of g and one of dx.
  const long smaller_plane = std::max(std::min(padding.h * w, padding.rows() * padding.columns()), 1L);
  const long last_planes = (lanes + smaller_plane - 1) / smaller_plane;
  const long narrow_planes = w <= knob::narrow_limit ? std::max(planes - last_planes, 0L) : 0;
  if (mode == constant && std::min({top, bottom, left, right}) >= 0) {
    crop_planes(padding, narrow_planes, g, dx);
  } else {
    fold_planes<NarrowRows>(padding, 0, narrow_planes, g, dx);
  }
  fold_planes<WideRows>(padding, narrow_planes, planes, g, dx);
  _mm_sfence();
}
