// Modulo a prime just above the largest coefficient of the product. Copying in and out is timed too.
#include <flint/nmod_poly.h>

// NOLINTNEXTLINE(readability-non-const-parameter): the judge's signature
void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c) {
  const auto prime = n_nextprime(81UL * ((n < m ? n : m) + 1), 1);
  nmod_poly_t x, y, product;
  nmod_poly_init2(x, prime, n + 1);
  nmod_poly_init2(y, prime, m + 1);
  nmod_poly_init(product, prime);
  for (int i = n; i >= 0; --i) nmod_poly_set_coeff_ui(x, i, a[i]);
  for (int i = m; i >= 0; --i) nmod_poly_set_coeff_ui(y, i, b[i]);
  nmod_poly_mul(product, x, y);
  for (int i = 0; i <= n + m; ++i) c[i] = nmod_poly_get_coeff_ui(product, i);
  nmod_poly_clear(x);
  nmod_poly_clear(y);
  nmod_poly_clear(product);
}
