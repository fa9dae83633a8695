#include "digits.hpp"

constexpr unsigned size = 1 << 21;
unsigned next[size];

int main() {
  digits.read_all();
  for (unsigned at = 0; at < size; ++at) next[at] = (at * 1664525 + 1013904223) % size;  // one long cycle
  unsigned at = 0;
  for (int step = 0; step < 1'000'000; ++step) at = next[at];
  keep(at);
  return digits.write_all() ? 0 : 1;
}
