#include <doctest/doctest.h>

#include <map>
#include <random>

#include "tune/dispatch/choice.hpp"
#include "tune/dispatch/tree.hpp"

namespace pond::test {

TEST_CASE("a dispatcher takes a variant only where it wins beyond noise") {
  const std::vector<std::vector<double>> truth{{1, 0.5, 0.8}, {1, 0.7, 0.69}, {1, 0.99, 0.99}, {1, 2, 1.1}};
  auto rough = truth;
  rough[3][2] = 0.6;  // a fluke
  const auto wins = [&](size_t test, size_t challenger, size_t holder) {
    return truth[test][challenger] < 0.97 * truth[test][holder];
  };
  CHECK(choose_variants(rough, wins) == std::vector<size_t>{1, 1, 0, 0});
}

TEST_CASE("a tree splits on the earliest measure that tells, between the shapes") {
  const DecisionTree tree =
      grow_tree({{{1, 8, 3}, 1}, {{1, 4102, 9}, 0}, {{1, 5'000'000, 0}, 2}, {{0, 2048, 1}, 0}});
  CHECK(tree.code({"a == b", "w", "h"}, {"zero;", "one;", "two;"}) ==
        "  if (w <= 128) {\n    one;\n  }\n  if (w <= 131072) {\n    zero;\n  }\n  two;\n");
  CHECK(grow_tree({{{0}, 1}, {{1}, 0}}).code({"a == b"}, {"zero;", "one;"}) ==
        "  if ((a == b) <= 0) {\n    one;\n  }\n  zero;\n");
  CHECK(grow_tree({{{5}, 2}, {{5}, 1}}).variant_for({5}) == 1);
}

TEST_CASE("a tree sends every tuned shape to its variant") {
  constexpr int64_t values[] = {INT64_MIN, -2048, -1, 0, 1, 2, 3, 100, 101, INT64_MAX - 1, INT64_MAX};
  std::mt19937 random(1);
  const auto any_value = [&] { return values[random() % std::size(values)]; };
  for (int case_run = 0; case_run < 100; ++case_run) {
    std::map<Shape, size_t> wanted;
    for (int i = 0; i < 8; ++i) wanted[{any_value(), any_value()}] = random() % 3;
    std::vector<ShapeChoice> choices;
    choices.reserve(wanted.size());
    for (const auto& [shape, variant] : wanted) choices.push_back({shape, variant});
    const DecisionTree tree = grow_tree(choices);
    for (const auto& [shape, variant] : wanted) CHECK(tree.variant_for(shape) == variant);
  }
}

}  // namespace pond::test
