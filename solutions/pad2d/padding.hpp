// What pad2d means. Output (i, j) of a plane is input (i - top, j - left), with an index outside the plane
// folded back by the mode, as NumPy's pad does it. A negative margin crops.
#pragma once

enum Mode { constant, edge, reflect, symmetric, circular };

// The index that stands for `i` along a side of `size`, or -1 for the constant.
inline long fold(long i, long size, int mode) {
  if (i >= 0 && i < size) return i;
  if (mode == constant) return -1;
  if (mode == edge || size == 1) return i < 0 ? 0 : size - 1;
  const long period = mode == circular ? size : 2 * size - 2 * (mode == reflect);
  i = (i % period + period) % period;
  return i < size ? i : period - i - (mode == symmetric);
}

struct Padding {
  long planes, h, w, top, bottom, left, right;
  int mode;
  float value;

  long rows() const { return top + h + bottom; }
  long columns() const { return left + w + right; }
  long source_row(long i) const { return fold(i - top, h, mode); }
  long source_column(long j) const { return fold(j - left, w, mode); }

  // Columns `begin` to `end` of a row. A null `from` is a row of the constant.
  void pad_columns(const float* from, float* to, long begin, long end) const {
    for (long j = begin; j < end; ++j) {
      const long source = from ? source_column(j) : -1;
      to[j] = source < 0 ? value : from[source];
    }
  }

  // Calls `pad_row(from, to)` for each row of the output, in order.
  template <class PadRow>
  void for_each_row(const float* x, float* y, PadRow pad_row) const {
    for (long plane = 0; plane < planes; ++plane, x += h * w) {
      for (long i = 0; i < rows(); ++i, y += columns()) {
        const long source = source_row(i);
        pad_row(source < 0 ? nullptr : x + source * w, y);
      }
    }
  }
};
