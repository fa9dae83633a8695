#include "lineage/experiments.hpp"

#include "lineage/graph.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::lineage {

TEST_CASE("an unfinished sweep is resumed by its key, and its rows are replaced") {
  const TempDir folder;
  Store store(folder / "store.db", Store::Access::write);
  const NodeId baseline = add_node(store, {.problem = "p", .text = "int a;"});
  const Setting here{.machine = "here"};
  const SweepId sweep = open_sweep(store, "key", baseline, here, Objective::max);
  save_variant(store, sweep,
               {.knobs = {{"rows", "4"}, {"type", "pair<int, int>"}}, .status = VariantStatus::failed});
  save_variant(store, sweep,
               {.knobs = {{"rows", "2"}}, .status = VariantStatus::refused, .reason = "too few"});
  save_variant(store, sweep,
               {.knobs = {{"rows", "4"}, {"type", "pair<int, int>"}},
                .status = VariantStatus::accepted,
                .ratio = 0.5,
                .cases = {{"large", {.median = 0.4, .pairs = 3}}}});

  CHECK(open_sweep(store, "key", baseline, here, Objective::max) == sweep);
  const auto variants = variants_of(store, sweep);
  REQUIRE(variants.size() == 2);
  CHECK(variants[0].knobs.at("type") == "pair<int, int>");
  CHECK(variants[0].ratio == 0.5);
  CHECK(variants[0].cases.at(0).ratio.median == 0.4);
  CHECK(variants[1].reason == "too few");
  CHECK(!variants[1].ratio);

  finish_sweep(store, sweep, baseline);
  CHECK(open_sweep(store, "key", baseline, here, Objective::max) != sweep);
}

TEST_CASE("a comparison is found from both of its nodes") {
  const TempDir folder;
  Store store(folder / "store.db", Store::Access::write);
  const NodeId a = add_node(store, {.problem = "p", .text = "int a;"});
  const NodeId b = add_node(store, {.problem = "p", .text = "int b;"});
  const Setting here{.tests = "digest", .machine = "here"};
  add_comparison(
      store,
      {a, b, here, Objective::sum, false, Ratio{0.9, 0.89, 0.91, 40}, {{"one", {2, 1.5, 3, 12}}}, true});
  const Comparison stored = comparisons_of(store, a).at(0);
  CHECK(stored.setting == here);
  CHECK(stored.objective == Objective::sum);
  CHECK(stored.cases.at(0).name == "one");
  CHECK(stored.cases.at(0).ratio.low == 1.5);
  CHECK(stored.ratio->high == 0.91);
  CHECK(comparisons_of(store, b).at(0).change() == Change::faster);
}

}  // namespace pond::lineage
