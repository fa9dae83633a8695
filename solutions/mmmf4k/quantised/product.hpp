// An approximate product: inputs rounded to bytes, two levels of Strassen, and an exact integer result.
// Products<N> does the 49 products that those levels leave: it has a type Planes, and a function run().
//
// Rounding for Strassen, the adaptive bias and the audit with row repair are ideas of duck.ac's record entry.
#pragma once

#include "common/packed_product.hpp"
#include "mmmf4k/quantised/contract.hpp"
#include "mmmf4k/quantised/expand.hpp"
#include "mmmf4k/quantised/repair.hpp"

namespace quantised {

// False if the inputs do not suit the method; c may then hold anything.
template <int N, class Products>
bool try_multiply(const float* a, const float* b, float* c, Repairs& repairs) {
  using Planes = typename Products::Planes;
  static Margins<N> margins;
  margins.choose_weights();
  if (!sample_looks_uniform<N>(a, b) || !Expansion<N, Planes>::run(a, b, margins)) return false;
  Products::run();
  Contraction<N, Planes>::run(c, margins);
  return Repair<N>(a, b, c, margins, repairs).run();
}

// Row-major n × n matrices. Overwrites c. Other sizes and unsuitable inputs get the single-precision product.
template <template <int> class Products>
void multiply(int n, const float* a, const float* b, float* c) {
  if (reinterpret_cast<std::uintptr_t>(c) % 32 == 0) {
    Repairs repairs;
    if (n == 4096 && try_multiply<4096, Products<4096>>(a, b, c, repairs)) return;
    if (n == 1024 && try_multiply<1024, Products<1024>>(a, b, c, repairs)) return;
    if (n == 512 && try_multiply<512, Products<512>>(a, b, c, repairs)) return;
  }
  packed::multiply(n, a, b, c);
}

}  // namespace quantised
