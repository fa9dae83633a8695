// The driver of the sorting problems. A case's `data` is "judge", the judge's own sequence, or "random"; its
// `mask` keeps only some bits of each value.
#pragma once

#include <algorithm>
#include <pond/driver.hpp>
#include <string_view>

POND_SOLUTION void sort(unsigned* a, int n);

struct SortDriver {
  int n = pond::param("n");
  pond::InOut<unsigned> a{"a", static_cast<std::size_t>(n)};

  void generate(pond::Random& random) {
    const bool judge = std::string_view(pond::text_param("data", "judge")) == "judge";
    const auto mask = static_cast<unsigned>(pond::real_param("mask", "0xFFFFFFFF"));
    unsigned next = 998244353;
    for (unsigned& value : a) {
      value = (judge ? next : random.next()) & mask;
      next = next * 13131 + 3131313;
    }
  }
  void call() { sort(a, n); }
  void reference() { std::sort(a.begin(), a.end()); }
};
