// A kernel whose time is proportional to STEPS: a walk through a 16 KB table that it keeps changing.
#ifndef STEPS
#define STEPS 1000000
#endif

int main() {
  static unsigned table[4096];
  unsigned x = 1;
  for (int step = 0; step < STEPS; ++step) {
    table[x >> 20] += x;
    x = x * 1664525 + table[step & 4095] + 1013904223;
  }
  asm volatile("" ::"r"(x));
}
