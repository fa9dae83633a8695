#include <pond/driver.hpp>

POND_SOLUTION void twice(int n, const int* a, int* b);

struct Driver {
  std::size_t n = pond::param("n");
  int calls = pond::param("calls", "1");
  pond::Input<int> a{"a", n};
  pond::Output<int> b{"b", n};

  void generate(pond::Random& random) {
    for (int& value : a) value = 1 + random.below(1000);
  }
  void call() {
    for (int i = 0; i < calls; ++i) twice(n, a, b);
  }
  void reference() {
    for (std::size_t i = 0; i < n; ++i) b[i] = 2 * a[i] * calls;
  }
};

POND_DRIVER(Driver)
