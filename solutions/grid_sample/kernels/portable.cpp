// The definition, with sums in floats.
#include "../definition.hpp"

void grid_sample(int n, int c, int h, int w, int ho, int wo, int padding, int align_corners, const float* x,
                 const float* grid, float* y) {
  Sampling{n, c, h, w, ho, wo, padding, align_corners != 0}.run(x, grid, y);
}
