#include <algorithm>
#include <cmath>
#include <complex>
#include <pond/driver.hpp>
#include <vector>

POND_SOLUTION void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c);

using Values = std::vector<std::complex<double>>;

// The discrete Fourier transform of `x`, whose size is a power of two; roots[k * step] is the k-th root for
// it.
inline Values transform(const Values& x, const Values& roots, std::size_t step = 1) {
  if (x.size() == 1) return x;
  const std::size_t half = x.size() / 2;
  Values parts[2];
  for (std::size_t i = 0; i < x.size(); ++i) parts[i % 2].push_back(x[i]);
  for (Values& part : parts) part = transform(part, roots, 2 * step);
  Values y(x.size());
  for (std::size_t k = 0; k < half; ++k) {
    y[k] = parts[0][k] + roots[k * step] * parts[1][k];
    y[k + half] = parts[0][k] - roots[k * step] * parts[1][k];
  }
  return y;
}

struct Driver {
  int n = pond::param("n"), m = pond::param("m");  // degrees
  // The judge promises only an unsigned's own alignment.
  pond::Input<unsigned> a{"a", n + 1UL, {4}}, b{"b", m + 1UL, {12}};
  pond::Output<unsigned> c{"c", n + m + 1UL, {20}};

  void generate(pond::Random& random) {
    const unsigned least = pond::param("least", "0");
    const unsigned choices = pond::long_param("most", "9") + 1 - least;
    for (unsigned& value : a) value = least + random.below(choices);
    for (unsigned& value : b) value = least + random.below(choices);
    if (const unsigned last = pond::param("last", "0")) b[m] = last;
  }
  void call() { poly_multiply(a, n, b, m, c); }

  void reference() {
    const unsigned most =
        std::max(*std::max_element(a.begin(), a.end()), *std::max_element(b.begin(), b.end()));
    if (std::min(n, m) < 100 || most > 255) {
      by_definition();
    } else {
      by_transform();
    }
  }

  void by_definition() {
    for (long i = 0; i <= n; ++i)
      for (long j = 0; j <= m; ++j) c[i + j] += a[i] * b[j];
  }

  // (a + ib)² has the imaginary part 2ab. With coefficients up to 255, doubles round to the exact product.
  void by_transform() {
    std::size_t size = 2;
    while (size < c.size()) size *= 2;
    Values x(size), roots(size / 2);
    for (std::size_t k = 0; k < size / 2; ++k) roots[k] = std::polar(1.0, 2 * M_PI * k / size);
    for (int i = 0; i <= n; ++i) x[i].real(a[i]);
    for (int i = 0; i <= m; ++i) x[i].imag(b[i]);
    x = transform(x, roots);
    for (auto& value : x) value *= value;
    x = transform(x, roots);  // a second transform gives the inverse, in reverse order
    for (std::size_t i = 0; i < c.size(); ++i) c[i] = std::lround(x[(size - i) % size].imag() / 2 / size);
  }
};

POND_DRIVER(Driver)
