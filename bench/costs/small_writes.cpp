#include "digits.hpp"

int main() {
  digits.read_all();
  for (int index = 0; index < count; ++index)
    if (write(1, &digits.lines[2 * index], 2) != 2) return 1;
}
