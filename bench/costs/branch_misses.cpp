#include "digits.hpp"

int main() {
  digits.read_all();
  for (int round = 0; round < 50; ++round)
    for (int index = 0; index < count; ++index)
      if (digits.lines[2 * index] < '5') keep(index);
  return digits.write_all() ? 0 : 1;
}
