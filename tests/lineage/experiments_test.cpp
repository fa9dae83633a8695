#include "lineage/experiments.hpp"

#include "lineage/graph.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::lineage {

TEST_CASE("an unfinished sweep is resumed by its key, and its rows are replaced") {
  const TempDir folder;
  Store store(folder / "store.db", Store::Access::write);
  const NodeId baseline = add_node(store, {.problem = "p", .text = "int a;"});
  const SweepId sweep = open_sweep(store, "key", baseline, "here");
  save_variant(store, sweep, {.knobs = {{"rows", "4"}, {"type", "pair<int, int>"}}, .status = "failed"});
  save_variant(store, sweep, {.knobs = {{"rows", "2"}}, .status = "refused", .reason = "too few"});
  save_variant(store, sweep,
               {.knobs = {{"rows", "4"}, {"type", "pair<int, int>"}}, .status = "accepted", .ratio = 0.5});

  CHECK(open_sweep(store, "key", baseline, "here") == sweep);
  const auto variants = variants_of(store, sweep);
  REQUIRE(variants.size() == 2);
  CHECK(variants[0].knobs.at("type") == "pair<int, int>");
  CHECK(variants[0].ratio == 0.5);
  CHECK(variants[1].reason == "too few");
  CHECK(!variants[1].ratio);

  finish_sweep(store, sweep, baseline);
  CHECK(open_sweep(store, "key", baseline, "here") != sweep);
}

TEST_CASE("a comparison is found from both of its nodes") {
  const TempDir folder;
  Store store(folder / "store.db", Store::Access::write);
  const NodeId a = add_node(store, {.problem = "p", .text = "int a;"});
  const NodeId b = add_node(store, {.problem = "p", .text = "int b;"});
  add_comparison(store, {a, b, "here", 0.9, 0.89, 0.91, 40, "faster", true});
  CHECK(comparisons_of(store, a).at(0).high == 0.91);
  CHECK(comparisons_of(store, b).at(0).result == "faster");
}

}  // namespace pond::lineage
