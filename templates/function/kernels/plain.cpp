namespace knob {
constexpr int block = 1;  // elements in each pass of the loop
}
static_assert(knob::block >= 1, "a block holds at least one element");

void prefix_sums(int n, const unsigned* a, unsigned* sums) {
  unsigned total = 0;
  int i = 0;
  for (; i + knob::block <= n; i += knob::block) {
#pragma GCC unroll 8
    for (int j = 0; j < knob::block; ++j) sums[i + j] = total += a[i + j];
  }
  for (; i < n; ++i) sums[i] = total += a[i];
}
