// One element at a time.
#include "../padding.hpp"

void pad2d(int planes, int h, int w, int top, int bottom, int left, int right, int mode, float value,
           const float* x, float* y) {
  const Padding padding{planes, h, w, top, bottom, left, right, mode, value};
  padding.for_each_row(
      x, y, [&](const float* from, float* to) { padding.pad_columns(from, to, 0, padding.columns()); });
}
