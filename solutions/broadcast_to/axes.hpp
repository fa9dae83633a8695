// The axes of a broadcast, with neighbours of one kind merged and sides of 1 left out. So kept and repeated
// axes take turns, and 64x1x512x32 -> 64x8x512x32 has three: 64 kept, 8 repeated and 16384 kept.
#pragma once

#include <algorithm>

struct Axis {
  long side;
  long from_stride;  // 0 for a repeated axis
  long to_stride;

  bool is_repeated() const { return from_stride == 0; }
};

// The fastest axis comes first. It is always a kept one, if need be of side 1.
struct Axes {
  static constexpr int most_axes = 64;  // each but the first at least doubles the number of elements
  Axis list[most_axes] = {{1, 1, 1}};
  int count = 1;
  long from_elements = 1, to_elements = 1;

  Axes(int from_rank, const int* from_shape, int rank, const int* to_shape) {
    if (std::count(to_shape, to_shape + rank, 0) > 0) {
      to_elements = 0;
      return;
    }
    for (int from_end = 1; from_end <= rank; ++from_end) {
      const long side = to_shape[rank - from_end];
      if (side == 1) continue;
      const bool repeated = from_end > from_rank || from_shape[from_rank - from_end] == 1;
      if (repeated == list[count - 1].is_repeated()) {
        list[count - 1].side *= side;
      } else {
        list[count++] = {side, repeated ? 0 : from_elements, to_elements};
      }
      to_elements *= side;
      if (!repeated) from_elements *= side;
    }
  }
};
