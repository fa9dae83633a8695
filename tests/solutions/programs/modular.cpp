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
  Residues bx(depth), entries = a;
  for (int i = 0; i < depth; ++i) bx[i] = dot(&b[i * columns], x);
  entries.insert(entries.end(), b.begin(), b.end());
  modular::MatrixProduct matrices(rows, depth, columns);
  std::size_t taken = 0;
  matrices.read_factors([&](Residue* values, std::size_t count) {
    require(taken + count <= entries.size(), "too much is read");
    std::copy_n(&entries[std::exchange(taken, taken + count)], count, values);
  });
  int written = 0;
  matrices.write_product([&](const Residue* row) {
    require(*std::max_element(row, row + columns) < p, "an entry is not reduced");
    require(written < rows && dot(row, x) == dot(&a[written * depth], bx), "a row differs");
    ++written;
  });
  require(written == rows, "a row is missing");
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
    const modular::Twiddle twiddle = modular::as_twiddle(w);
    const modular::Words rough =
        modular::rough_times(x, modular::splat(twiddle.low), modular::splat(twiddle.high));
    for (int i = 0; i < 8; ++i) {
      const Residue exact = product(plain(std::int32_t(x[i] - modular::bias)), w);
      require(plain(2 * std::int64_t{std::int32_t(rough[i])} + 1) == product(exact, 2),
              "a rough one differs");
      require(std::abs(std::int32_t(rough[i])) < 0.995 * p, "a rough one is out of range");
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

// A column is a polynomial of `Radix` coefficients, and its descendants are its values. A rough pass is wrong
// by what it makes of zeros.
template <int Radix, bool IsRoot>
void check_butterflies(const modular::Twiddle* w, std::size_t k) {
  check::context = "radix " + std::to_string(Radix) + " at node " + std::to_string(k);
  const auto lane_of = [](modular::Words x, int lane) { return std::int64_t{std::int32_t(x[lane])}; };
  modular::Words x[Radix], values[Radix], split_zeros[Radix], merged_zeros[Radix] = {};
  for (int i = 0; i < Radix; ++i) {
    x[i] = any_lanes(2 * p - modular::bias);
    values[i] = x[i] + modular::bias;
    split_zeros[i] = modular::splat(modular::bias);
  }
  modular::split_vectors<Radix, IsRoot>(values, w, k);
  if (!IsRoot) {
    modular::split_vectors<Radix>(split_zeros, w, k);
    modular::merge_vectors<Radix>(merged_zeros, w, modular::RootTable::mirror(k));
  }
  for (int lane = 0; lane < 8; ++lane) {
    Residue coefficients[Radix];
    for (int i = 0; i < Radix; ++i) coefficients[i] = plain(lane_of(x[i], lane));
    for (int i = 0; i < Radix; ++i) {
      const Residue expected = value_at(modulus(k * Radix + i), coefficients, Radix);
      require(plain(lane_of(values[i], lane) - lane_of(split_zeros[i], lane)) == expected, "a split differs");
      require(std::abs(lane_of(values[i], lane)) < 2.001 * p, "a split is out of range");
      values[i][lane] = expected == 0 || below(2) == 0 ? expected : expected - p;
    }
  }
  modular::merge_vectors<Radix, IsRoot>(values, w, modular::RootTable::mirror(k));
  for (int i = 0; i < Radix; ++i) {
    for (int lane = 0; lane < 8; ++lane) {
      const std::int64_t merged = lane_of(values[i], lane);
      require(plain(merged - lane_of(merged_zeros[i], lane)) == plain(lane_of(x[i], lane) * Radix),
              "a merge differs");
      require(std::abs(merged) < p, "a merge is out of range");
    }
  }
}

// Two passes below a child of the root turn biased zeros into the drifts down, and the drifts up into zeros.
void check_drifts(const modular::Twiddle* w, std::size_t child) {
  check::context = "the drifts below node " + std::to_string(child);
  constexpr std::size_t radix = 8, leaves = radix * radix;
  using modular::Way;
  modular::Drifts<leaves> drifts(modular::root_radix * leaves);
  alignas(32) Residue data[leaves * 8];
  const modular::Nodes top{data, std::size(data), child, 1},
      lower{data, std::size(data) / radix, child * radix, radix};
  std::fill(std::begin(data), std::end(data), modular::bias);
  modular::run_pass<Way::down, radix>(top, w);
  modular::run_pass<Way::down, radix>(lower, w);
  const std::size_t at_once = leaves >> below(6);
  for (std::size_t first = 0; first < leaves; first += at_once) {
    const modular::LeafDrifts found = drifts.of_leaves(child * leaves + first, at_once, w);
    for (std::size_t i = 0; i < at_once; ++i) {
      const auto down = std::int32_t(found.down[i]), up = std::int32_t(found.up[i]);
      require(plain(down) == plain(std::int32_t(data[8 * (first + i)])), "a drift down differs");
      require(std::abs(down) <= int(p) && std::abs(up) <= int(p / 2), "a drift is out of range");
      std::fill_n(data + 8 * (first + i), 8, up);
    }
  }
  modular::run_pass<Way::up, radix>(lower, w);
  modular::run_pass<Way::up, radix>(top, w);
  for (const Residue merged : data) require(plain(std::int32_t(merged)) == 0, "a drift up is not used up");
}

void check_leaves(const modular::Twiddle* w, std::size_t first) {
  check::context = "leaves from " + std::to_string(first);
  constexpr std::size_t leaf = knob::ntt_leaf, count = 2;
  alignas(32) Residue a[count * leaf], b[count * leaf], expected[count * leaf] = {};
  Residue down[count], up[count];
  for (std::size_t i = 0; i < count; ++i) down[i] = any_lane(p), up[i] = any_lane(p / 2);
  for (std::size_t i = 0; i < count * leaf; ++i) a[i] = any_lane(2 * p), b[i] = any_lane(2 * p);
  const auto minus = [](Residue x, Residue drift) {
    return plain(std::int64_t{std::int32_t(x)} - std::int32_t(drift));
  };
  for (std::size_t i = 0; i < count * leaf; ++i) {
    for (std::size_t j = 0, start = i / leaf * leaf; j < leaf; ++j) {
      const Residue term = product(minus(a[i], down[i / leaf]), minus(b[start + j], down[i / leaf]));
      Residue& sum = expected[start + (i + j) % leaf];
      sum = (sum + product(term, i % leaf + j < leaf ? 1 : modulus(first + i / leaf))) % p;
    }
  }
  modular::multiply_leaves({a, leaf, first, count}, b, w, {down, up});
  for (std::size_t i = 0; i < count * leaf; ++i) {
    require(product(minus(a[i], up[i / leaf]), modular::word) == expected[i], "a product differs");
    require(std::abs(std::int32_t(a[i])) < int(p), "a product is out of range");
  }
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
    check_drifts(table.w(), k % modular::root_radix);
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
  check_matrices(500, 64, 250);
  check_fullest_leaf(-(1 << 29));
  check_fullest_leaf((1 << 29) - 1);
  std::puts("ok");
}
