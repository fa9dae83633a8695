#include <numeric>
#include <pond/driver.hpp>

POND_SOLUTION void prefix_sums(int n, const unsigned* a, unsigned* sums);

struct Driver {
  std::size_t n = pond::param("n");
  pond::Input<unsigned> a{"a", n};
  pond::Output<unsigned> sums{"sums", n};  // exact; pond::Approximate takes a tolerance

  void generate(pond::Random& random) {
    for (unsigned& value : a) value = random.below(1000);
  }
  void call() { prefix_sums(n, a, sums); }
  void reference() { std::partial_sum(a.begin(), a.end(), sums.begin()); }
};

POND_DRIVER(Driver)
