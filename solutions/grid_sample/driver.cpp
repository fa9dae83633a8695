#include <pond/driver.hpp>

#include "definition.hpp"

POND_SOLUTION void grid_sample(int n, int c, int h, int w, int ho, int wo, int padding, int align_corners,
                               const float* x, const float* grid, float* y);

struct Driver {
  Sampling s{pond::param("n", "1"),
             pond::param("c"),
             pond::param("h"),
             pond::param("w"),
             pond::param("ho", pond::text_param("h")),
             pond::param("wo", pond::text_param("w")),
             pond::param("padding", "0"),
             pond::param("align_corners", "0") != 0};
  double reach = pond::real_param("reach", "1.1");  // no grid value is further from zero
  // A float places a point to within about 2^-22 of a side, and neighbours differ by up to 2.
  double tolerance = ((s.w + s.h) * 0x1p-21 + 1e-6) * (reach > 1.1 ? 2 : 1);
  pond::Input<float> x{"x", std::size_t(s.n* s.h* s.w* s.c)};
  pond::Input<float> grid{"grid", std::size_t(s.n* s.ho* s.wo * 2)};
  pond::Approximate<float> y{"y", std::size_t(s.n* s.c* s.ho* s.wo), tolerance};

  // Each point is uniform within `reach`, or else it is its own place, turned by `degrees`, moved by `shift`,
  // and then by up to `flow` pixels at random.
  void generate(pond::Random& random) {
    for (float& value : x) value = random.uniform(-1, 1);
    if (pond::param("infinite_corners", "0")) x[0] = x[x.size() - 1] = INFINITY;
    const double angle = pond::real_param("degrees", "0") * M_PI / 180, cos = std::cos(angle),
                 sin = std::sin(angle);
    const double flow = pond::real_param("flow", "0"), shift = pond::real_param("shift", "0");
    const bool scattered = pond::param("random", "0");
    for (long point = 0; point < s.n * s.ho * s.wo; ++point) {
      const long row = point / s.wo % s.ho, column = point % s.wo;
      const double u = (2.0 * column + 1) / s.wo - 1, v = (2.0 * row + 1) / s.ho - 1;
      const double turned[] = {cos * u - sin * v, sin * u + cos * v};
      for (int axis = 0; axis < 2; ++axis) {
        const double noise = random.uniform(-1, 1);
        const double value = turned[axis] + shift + noise * 2 * flow / (axis == 0 ? s.w : s.h);
        grid[2 * point + axis] = scattered ? noise * reach : std::clamp(value, -reach, reach);
      }
    }
  }
  void call() { grid_sample(s.n, s.c, s.h, s.w, s.ho, s.wo, s.padding, s.align_corners, x, grid, y); }
  void reference() { s.run(x, grid, y.expected()); }
};

POND_DRIVER(Driver)
