// mmmf4k's micro-kernels, and the stages of its aggregated product at the smallest size, against the integer
// product by its definition. The test sets the default's number of levels.
#include <set>

#include "check.hpp"
#include "mmmf4k/inputs.hpp"
#include "mmmf4k/quantised/aggregated/products.hpp"
#include "mmmf4k/quantised/product.hpp"
#include "mmmf4k_kernels.hpp"

namespace {

using namespace quantised;
using check::require;

constexpr int n = 512;
using Products = aggregated::Products<n>;
using Planes = Products::Planes;

alignas(64) float a[n * n], b[n * n], c[n * n];
alignas(64) int exact[n * n];
Margins<n> margins;

void choose_inputs(const char* data) {
  check::context = data;
  pond::Random random(1);
  make_inputs(data, knob::levels, n, a, b, random);
}

void multiply_by_definition() {
  alignas(64) static int rounded_b[n * n];
  for (int at = 0; at < n * n; at += 8) store(rounded_b + at, quantise(load_floats(b + at)));
  std::fill_n(exact, n * n, 0);
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) {
      const auto factor = Words(quantise(_mm256_set1_ps(a[i * n + k])));
      for (int j = 0; j < n; j += 8) {
        store(exact + i * n + j,
              __m256i(Words(load(exact + i * n + j)) + factor * Words(load(rounded_b + k * n + j))));
      }
    }
  }
}

void run_products(const char* data) {
  choose_inputs(data);
  multiply_by_definition();
  require(Expansion<n, Planes>::run(a, b, margins), "the guard objects");
  Products::run();
}

int wrong_entries() {
  int count = 0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      count += c[i * n + j] !=
               dequantise<float>(exact[i * n + j], margins.row_offsets[i], margins.column_offsets[j]);
    }
  }
  return count;
}

struct Outcome {
  int wrong_before;
  Repairs repairs;
};

// The last pass and the repairs, which must leave the exact product.
Outcome finish() {
  Margins<n> audited = margins;
  Contraction<n, Planes>::run(c, audited);
  Outcome outcome{wrong_entries(), {}};
  require(Repair<n>(a, b, c, audited, outcome.repairs).run(), "the repair gives up");
  require(wrong_entries() == 0, "an entry is wrong after the repair");
  return outcome;
}

// One sum of a plane's product, in its first block.
std::uint16_t& sum_of(int plane, int index) {
  return reinterpret_cast<std::uint16_t*>(Planes::c(plane))[index];
}

void check_uniform() {
  run_products("uniform");
  const Outcome outcome = finish();
  require(outcome.wrong_before == 0, "the product is wrong before any repair");
  require(outcome.repairs.wraps + outcome.repairs.entries + outcome.repairs.rows == 0,
          "a right product is repaired");

  for (int plane = 0; plane < plane_count; ++plane) {
    check::context = "a saturation in plane " + std::to_string(plane);
    std::uint16_t& sum = sum_of(plane, check::below(1024));
    const std::uint16_t right = std::exchange(sum, sum - (2 * check::below(1000) + 1));
    const auto [wrong_before, repairs] = finish();
    require(wrong_before > 0 && repairs.entries >= wrong_before && repairs.rows == 0,
            "entries do not repair it");
    sum = right;
  }

  check::context = "two saturations in one row";
  sum_of(0, 0) += 1234, sum_of(0, 2) -= 567;
  require(finish().repairs.rows > 0, "no row is computed again");
}

void check_planted() {
  run_products("wraps");
  Outcome outcome = finish();
  require(outcome.wrong_before == 1 + 2 + 3, "the planted entries do not wrap");
  require(outcome.repairs.wraps == 1 + 2 + 1 && outcome.repairs.entries == 2 && outcome.repairs.rows == 0,
          "only the row with three needs entries computed again");

  run_products("saturations");
  require(finish().wrong_before > 0, "nothing saturates");

  run_products("overflow");
  require(finish().wrong_before == 3, "three entries should overflow");

  choose_inputs("transposed");
  Repairs repairs;
  require(!try_multiply<n, Products>(a, b, c, repairs), "correlated inputs are rounded");
}

// The premises of the proof in audit.hpp, at the full size.
void check_weights() {
  check::context = "weights";
  constexpr Word prime = 32713;
  static Margins<4096> full;
  full.choose_weights();
  std::set<Word> seen;
  for (int j = 0; j < 4096; ++j) {
    const Word x = full.weights[0][j], cube = full.weights[1][j];
    require(seen.insert(x).second, "two columns have the same weight");
    require(x % 2 == 1 && 2 * x < prime && 2 * cube < prime, "a weight is even or too large");
    require(cube == std::uint64_t{x} * x * x % prime, "the second weight is not the cube");
  }
}

}  // namespace

int main() {
  kernels::check_all();
  check_weights();
  margins.choose_weights();
  check_uniform();
  check_planted();
  std::puts("ok");
}
