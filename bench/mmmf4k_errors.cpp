// The repairs that mmmf4k's rounded product makes on the driver's inputs, and the tail of its error beside
// the normal one. Usage: PROGRAM SEEDS SEEDS_FOR_TAIL. The tail is measured against the single-precision
// product, whose own error is below 0.001.
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <string>

#include "mmmf4k/inputs.hpp"
#include "mmmf4k/quantised/aggregated/products.hpp"
#include "mmmf4k/quantised/product.hpp"

namespace {

constexpr int n = 4096, entries = n * n;
alignas(4096) float a[entries], b[entries], c[entries], exact[entries];

class Tail {
 public:
  void add_errors() {
    for (int i = 0; i < entries; ++i) {
      const float error = std::abs(c[i] - exact[i]);
      squares_ += error * error;
      ++counts_[std::min(static_cast<int>(error / bin_width), bins - 1)];
    }
    total_ += entries;
  }

  void print() const {
    const double rms = std::sqrt(squares_ / total_);
    std::printf("\n%.0f errors, with an rms of %.4f:\n\n", total_, rms);
    std::puts("| Error above | In rms errors | Entries | If normal | Ratio |\n|---|---|---|---|---|");
    double above = total_;
    for (int bin = 1; bin < bins; ++bin) {
      above -= counts_[bin - 1];
      const double error = bin * bin_width, normal = total_ * std::erfc(error / rms / std::numbers::sqrt2);
      std::printf("| %.1f | %.2f | %.0f | %.6g | %.3f |\n", error, error / rms, above, normal,
                  above / normal);
    }
  }

 private:
  static constexpr float bin_width = 0.5;
  static constexpr int bins = 13;  // the last starts at the tolerance
  double squares_ = 0, total_ = 0;
  long counts_[bins] = {};
};

struct Count {
  const char* name;
  int total = 0, most = 0, seeds = 0;

  void add(int count) { total += count, most = std::max(most, count), seeds += count > 0; }
  void print() const { std::printf("| %s | %d | %d | %d |\n", name, total, most, seeds); }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int seeds = std::stoi(argv[1]), seeds_for_tail = std::stoi(argv[2]);
  Count wraps{"Wraps undone by an addition"}, again{"Entries computed again"}, rows{"Rows computed again"};
  Count refused{"Inputs left to `fp32`"};
  Tail tail;
  for (int seed = 1; seed <= seeds; ++seed) {
    pond::Random random(seed);
    make_inputs("uniform", knob::levels, n, a, b, random);
    quantised::Repairs repairs;
    const bool rounded = quantised::try_multiply<n, quantised::aggregated::Products<n>>(a, b, c, repairs);
    wraps.add(repairs.wraps), again.add(repairs.entries), rows.add(repairs.rows), refused.add(!rounded);
    if (!rounded || seed > seeds_for_tail) continue;
    packed::multiply(n, a, b, exact);
    tail.add_errors();
  }
  std::printf("\n| Repair | In %d seeds | Most in one | Seeds with any |\n|---|---|---|---|\n", seeds);
  for (const Count& count : {wraps, again, rows, refused}) count.print();
  tail.print();
}
