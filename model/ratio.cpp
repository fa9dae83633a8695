#include "model/ratio.hpp"

namespace pond {

std::string_view to_string(Change change) {
  switch (change) {
    case Change::faster: return "faster";
    case Change::slower: return "slower";
    default: return "inconclusive";
  }
}

Change Ratio::change() const {
  if (high && *high < 1) return Change::faster;
  return low && *low > 1 ? Change::slower : Change::inconclusive;
}

bool Ratio::is_negligible() const {
  constexpr double negligible = 0.005;
  return low && high && *low > 1 - negligible && *high < 1 + negligible;
}

}  // namespace pond
