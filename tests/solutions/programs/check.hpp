// What the programs in this folder share. Each checks headers of solutions/, and prints "ok" or a
// fault.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

namespace check {

inline std::mt19937_64 engine(1);  // the same inputs every time
inline std::string context;

inline std::size_t below(std::size_t bound) { return engine() % bound; }

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", context.c_str(), what);
  std::_Exit(1);
}

}  // namespace check
