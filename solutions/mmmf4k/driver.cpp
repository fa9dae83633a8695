#include <cmath>
#include <pond/driver.hpp>

#include "common/drivers/reference_product.hpp"
#include "inputs.hpp"

POND_SOLUTION void matrix_multiply(int n, const float* a, const float* b, float* c);

struct Driver {
  int n = pond::param("n");
  std::size_t count = std::size_t{1} * n * n;
  pond::Input<float> a{"a", count}, b{"b", count};
  // Rounding errors add up as the root of n, so this holds every size to the standard of n = 4096.
  pond::Approximate<float> c{"c", count, 6 * std::sqrt(n / 4096.0)};

  void generate(pond::Random& random) {
    make_inputs(pond::text_param("data", "uniform"), pond::param("levels", "32"), n, a, b, random);
  }
  void call() { matrix_multiply(n, a, b, c); }
  void reference() { reference_product(n, a.data(), b.data(), c.expected()); }
};

POND_DRIVER(Driver)
