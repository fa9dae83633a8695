#include "digits.hpp"

char table[32 << 20];

int main() {
  digits.read_all();
  for (unsigned at = 0; at < sizeof table; at += 256) table[at] = 1;
  keep(table);
  return digits.write_all() ? 0 : 1;
}
