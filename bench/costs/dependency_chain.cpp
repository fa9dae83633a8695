#include "digits.hpp"

int main() {
  digits.read_all();
  unsigned long hash = 1;
  for (int round = 0; round < 50; ++round)
    for (const char letter : digits.lines) hash = (hash * hash ^ letter) * 1099511628211;
  keep(hash);
  return digits.write_all() ? 0 : 1;
}
