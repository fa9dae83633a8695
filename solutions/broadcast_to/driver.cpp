#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pond/driver.hpp>

// NumPy's rule: the shapes are aligned at their last axes, and each side of x is either 1 or that of y. Both
// tensors are dense, with the last axis fastest, and `from_rank <= rank`.
POND_SOLUTION void broadcast_to(int from_rank, const int* from_shape, int rank, const int* to_shape,
                                const float* x, float* y);

struct Shape {
  static constexpr int most_axes = 64;
  int rank = 0;
  int sides[most_axes] = {};
  std::size_t elements = 1;

  explicit Shape(const char* text) {
    if (std::strcmp(text, "scalar") == 0) return;
    for (char* end = nullptr; !end || *end; text = end + 1) {
      const long side = std::strtol(text, &end, 10);
      require(rank < most_axes && end != text && side >= 0, "a shape is up to 64 sides, as in 4x1x3");
      elements *= sides[rank++] = side;
    }
  }

  // Counted from the last axis, and 1 before the first.
  int side_from_end(int axis) const { return axis < rank ? sides[rank - 1 - axis] : 1; }

  static void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", rule);
    std::_Exit(1);
  }
};

struct Driver {
  Shape from{pond::text_param("from")}, to{pond::text_param("to")};
  pond::Misaligned start{sizeof(float) * pond::param("offset", "0")};
  pond::Input<float> x{"x", from.elements, start};
  pond::Output<float> y{"y", to.elements, start};

  void generate(pond::Random& random) {
    Shape::require(from.rank <= to.rank, "`from` has more axes than `to`");
    for (int axis = 0; axis < from.rank; ++axis)
      Shape::require(from.side_from_end(axis) == 1 || from.side_from_end(axis) == to.side_from_end(axis),
                     "each side of `from` must be 1 or that of `to`");
    for (float& element : x) element = random.uniform(-1, 1);
  }
  void call() { broadcast_to(from.rank, from.sides, to.rank, to.sides, x, y); }

  void reference() {
    for (std::size_t place = 0; place < y.size(); ++place) {
      std::size_t source = 0, stride = 1, rest = place;
      for (int axis = 0; axis < from.rank; ++axis) {
        if (from.side_from_end(axis) > 1) source += rest % to.side_from_end(axis) * stride;
        stride *= from.side_from_end(axis);
        rest /= to.side_from_end(axis);
      }
      y[place] = x[source];
    }
  }
};

POND_DRIVER(Driver)
