// Holds the modular convolution and matrix product against their definitions.
#include <vector>

#include "check.hpp"
#include "common/modular/convolution.hpp"
#include "common/modular/matrix.hpp"

namespace {

using check::below;
using check::require;
using modular::p;
using modular::product;
using modular::Residue;
using Residues = std::vector<Residue>;

// Lazy reduction is hardest on values at the ends of its ranges.
enum class Values { uniform, extreme, constant };

Residues any_residues(std::size_t count, Values kind) {
  const Residue extremes[] = {0, 1, p - 1, p / 2, p / 2 + 1, (1 << 29) - 1, 1 << 29, p - (1 << 29)};
  const Residue constant = extremes[below(std::size(extremes))];
  Residues values(count, constant);
  if (kind == Values::constant) return values;
  for (Residue& value : values)
    value = kind == Values::uniform ? below(p) : extremes[below(std::size(extremes))];
  return values;
}

Residue value_at(Residue x, const Residue* coefficients, std::size_t count) {
  Residue value = 0;
  while (count > 0) value = (product(value, x) + coefficients[--count]) % p;
  return value;
}

// A wrong product agrees at a random point with a chance of at most (n + m) / p.
void check_convolution(std::size_t n, std::size_t m) {
  check::context = "convolution of " + std::to_string(n) + " and " + std::to_string(m);
  const auto kind = Values(below(3));
  const Residues a = any_residues(n, kind), b = any_residues(m, kind);
  const io::Pages<Residue> c(modular::room_for(n, m)), spoilt(modular::room_for(n, m));
  std::copy(a.begin(), a.end(), c.data());
  std::copy(b.begin(), b.end(), spoilt.data());
  modular::convolve(c.data(), n, spoilt.data(), m);
  const Residue x = below(p);
  require(*std::max_element(c.data(), c.data() + n + m - 1) < p, "a coefficient is not reduced");
  require(value_at(x, c.data(), n + m - 1) == product(value_at(x, a.data(), n), value_at(x, b.data(), m)),
          "it differs");
}

Residue dot(const Residue* row, const Residues& column) {
  Residue sum = 0;
  for (const Residue entry : column) sum = (sum + product(*row++, entry)) % p;
  return sum;
}

// Freivalds' check: C·x = A·(B·x) for a random x.
void check_matrices(int rows, int depth, int columns) {
  check::context =
      "matrices " + std::to_string(rows) + " " + std::to_string(depth) + " " + std::to_string(columns);
  const auto kind = Values(below(3));
  const Residues a = any_residues(rows * depth, kind), b = any_residues(depth * columns, kind);
  const Residues x = any_residues(columns, Values::uniform);
  modular::MatrixProduct matrices(rows, depth, columns);
  const io::Pages<Residue> row_of_a(depth + 8), row(columns + 8);
  for (int i = 0; i < rows; ++i) {
    std::copy_n(&a[i * depth], depth, row_of_a.data());
    matrices.set_row_of_a(i, row_of_a.data(), depth);
  }
  Residues bx(depth);
  for (int i = 0; i < depth; ++i) {
    std::copy_n(&b[i * columns], columns, row.data());
    matrices.set_row_of_b(i, row.data(), columns);
    bx[i] = dot(row.data(), x);
  }
  matrices.multiply();
  for (int i = 0; i < rows; ++i) {
    matrices.get_row_of_product(i, row.data(), columns);
    require(*std::max_element(row.data(), row.data() + columns) < p, "an entry is not reduced");
    require(dot(row.data(), x) == dot(&a[i * depth], bx), "a row differs");
  }
}

// Every product is the greatest that centred factors allow, or the least.
void check_fullest_leaf(int entry_of_b) {
  check::context = "the fullest leaf";
  constexpr int least = -(1 << 29);
  const io::Pages<Residue> a(modular::leaf_area), b(modular::leaf_area), c(modular::leaf_area);
  std::fill_n(a.data(), modular::leaf_area, least);
  std::fill_n(b.data(), modular::leaf_area, entry_of_b);
  modular::multiply_leaf<false>(a.data(), b.data(), c.data());
  const Residue expected = product(modular::leaf_side, product(least + p, entry_of_b + p));
  for (int i = 0; i < modular::leaf_area; ++i)
    require(product(c.data()[i], modular::word) == expected, "it differs");
}

Residue plain(std::int64_t lane) { return (lane % p + p) % p; }

// Within `bound`, and often at an end of that range or of the range of its low half.
std::int32_t any_lane(std::int64_t bound) {
  const std::int64_t size = below(2) == 0 ? bound - below(200'000) : below(bound + 1);
  const std::int64_t lane = below(2) == 0 ? size : -size, edge = (lane & ~0xFFFF) + 0x7FFF + below(2);
  return std::int32_t(below(2) == 0 && std::abs(edge) <= bound ? edge : lane);
}

modular::Words any_lanes(std::int64_t bound) {
  modular::Words x;
  for (int i = 0; i < 8; ++i) x[i] = any_lane(bound);
  return x;
}

void check_times() {
  check::context = "multiplying by a twiddle";
  const Residue over_2_to_the_16 = p - (p >> 16);
  for (int round = 0; round < 100'000; ++round) {
    Residue w = product(plain(any_lane(p / 2)), over_2_to_the_16);  // so that u is extreme, or else v
    if (round % 2 == 1) w = product(w, over_2_to_the_16);
    const modular::Words x = any_lanes(2.1 * p),
                         found = modular::times(modular::halves(x), modular::as_twiddle(w));
    for (int i = 0; i < 8; ++i) {
      require(plain(std::int32_t(found[i])) == product(plain(std::int32_t(x[i])), w), "it differs");
      require(std::abs(std::int32_t(found[i])) < 0.995 * p, "it is out of range");
    }
  }
}

// w[k] by its definition: the bits of k, reversed, are its exponent.
Residue root(std::size_t k) {
  Residue w = 1;
  for (std::size_t bit = 1; bit <= k; bit *= 2)
    if ((k & bit) != 0) w = product(w, modular::power(modular::generator, (p - 1) / (4 * bit)));
  return w;
}

// Node k is modulo x^n - modulus(k).
Residue modulus(std::size_t k) { return product(root(k), root(k)); }

void check_roots(const modular::Twiddle* w, std::size_t count) {
  check::context = "the table of roots";
  for (std::size_t k = 0; k < count; ++k) {
    const modular::Twiddle expected = modular::as_twiddle(root(k));
    require(w[k].low == expected.low && w[k].high == expected.high, "an entry differs");
  }
}

// A column is a polynomial of `Radix` coefficients, and its descendants are its values.
template <int Radix, bool IsNode0>
void check_butterflies(const modular::Twiddle* w, std::size_t k) {
  check::context = "radix " + std::to_string(Radix) + " at node " + std::to_string(k);
  modular::Words x[Radix], values[Radix];
  for (int i = 0; i < Radix; ++i) values[i] = (x[i] = any_lanes(2 * p - modular::bias)) + modular::bias;
  modular::split_vectors<Radix, IsNode0>(values, w, k);
  for (int lane = 0; lane < 8; ++lane) {
    Residue coefficients[Radix];
    for (int i = 0; i < Radix; ++i) coefficients[i] = plain(std::int32_t(x[i][lane]));
    for (int i = 0; i < Radix; ++i) {
      const Residue expected = value_at(modulus(k * Radix + i), coefficients, Radix);
      require(plain(std::int32_t(values[i][lane] - modular::bias)) == expected, "a split differs");
      require(std::abs(std::int32_t(values[i][lane])) < 2.001 * p, "a split is out of range");
      values[i][lane] = expected == 0 || below(2) == 0 ? expected : expected - p;
    }
  }
  modular::merge_vectors<Radix, IsNode0>(values, w, modular::RootTable::mirror(k));
  for (int i = 0; i < Radix * 8; ++i) {
    const auto merged = std::int32_t(values[i / 8][i % 8]);
    require(plain(merged) == product(plain(std::int32_t(x[i / 8][i % 8])), Radix), "a merge differs");
    require(std::abs(merged) < int(p), "a merge is out of range");
  }
}

void check_leaves(const modular::Twiddle* w, std::size_t first) {
  check::context = "leaves from " + std::to_string(first);
  constexpr std::size_t leaf = knob::ntt_leaf, count = 2;
  alignas(32) Residue a[count * leaf], b[count * leaf], expected[count * leaf] = {};
  for (std::size_t i = 0; i < count * leaf; ++i) a[i] = any_lane(2 * p), b[i] = any_lane(2 * p);
  for (std::size_t i = 0; i < count * leaf; ++i) {
    for (std::size_t j = 0, start = i / leaf * leaf; j < leaf; ++j) {
      const Residue term = product(plain(std::int32_t(a[i])), plain(std::int32_t(b[start + j])));
      Residue& sum = expected[start + (i + j) % leaf];
      sum = (sum + product(term, i % leaf + j < leaf ? 1 : modulus(first + i / leaf))) % p;
    }
  }
  for (std::size_t i = 0; i < count * leaf; ++i) a[i] += modular::bias, b[i] += modular::bias;
  modular::multiply_leaves({a, leaf, first, count}, b, w);
  for (std::size_t i = 0; i < count * leaf; ++i)
    require(product(plain(std::int32_t(a[i])), modular::word) == expected[i], "a product differs");
}

void check_transform_kernels() {
  constexpr std::size_t nodes = 64;
  const modular::RootTable table(4 * nodes);
  check_times();
  check_roots(table.w(), 4 * nodes);
  for (std::size_t k = 0; k < nodes; ++k) {
    check_butterflies<2, false>(table.w(), k);
    check_butterflies<4, false>(table.w(), k);
    check_butterflies<8, false>(table.w(), k);
    check_butterflies<8, true>(table.w(), 0);
    check_leaves(table.w(), 2 * k);
  }
}

}  // namespace

int main() {
  check_transform_kernels();
  for (std::size_t n = 1; n <= 70; ++n)
    for (std::size_t m = 1; m <= 70; ++m) check_convolution(n, m);
  for (int i = 0; i < 600; ++i) check_convolution(1 + below(2 << below(14)), 1 + below(2 << below(14)));
  for (std::size_t size = 64; size <= 1 << 15; size *= 2) {
    for (const std::size_t total : {size - 1, size, size + 1, size + size / 4, size + size / 4 + 1}) {
      for (const std::size_t n : {total / 2, total / 8, total - total / 8, std::size_t{33}})
        check_convolution(n, total + 1 - n);
    }
  }
  check_convolution(1 << 19, 1 << 19);

  for (int i = 0; i < 150; ++i)
    check_matrices(1 + below(8 << below(6)), 1 + below(8 << below(6)), 1 + below(8 << below(6)));
  for (const int side : {32, 33, 64, 65, 128, 192, 256, 500}) check_matrices(side, side, side);
  check_matrices(128, 384, 256);
  check_fullest_leaf(-(1 << 29));
  check_fullest_leaf((1 << 29) - 1);
  std::puts("ok");
}
