#include <cfloat>
#include <pond/driver.hpp>

#include "common/drivers/reference_product.hpp"

POND_SOLUTION void matrix_multiply(int n, const double* a, const double* b, double* c);

struct Driver {
  int n = pond::param("n");
  std::size_t count = std::size_t{1} * n * n;
  pond::Input<double> a{"a", count}, b{"b", count};
  pond::Approximate<double> c{"c", count, 3.0 * n* n* DBL_EPSILON};  // assumed, from the problem in floats

  void generate(pond::Random& random) {
    for (double& value : a) value = random.uniform(-1, 1);
    for (double& value : b) value = random.uniform(-1, 1);
  }
  void call() { matrix_multiply(n, a, b, c); }
  void reference() { reference_product(n, a.data(), b.data(), c.expected()); }
};

POND_DRIVER(Driver)
