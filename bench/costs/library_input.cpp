#include <cstdio>

#include "digits.hpp"

int main() {
  for (int index = 0, number = 0; index < count; ++index) {
    if (std::scanf("%d", &number) != 1) return 1;
    digits.set(index, number % 10);
  }
  return digits.write_all() ? 0 : 1;
}
