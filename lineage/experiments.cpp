#include "lineage/experiments.hpp"

#include "lineage/graph.hpp"

namespace pond::lineage {

void add_comparison(Store& store, const Comparison& comparison) {
  store.run(
      "INSERT INTO comparison (a, b, machine, ratio, low, high, pairs, result, identical_output) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {comparison.a, comparison.b, comparison.machine, comparison.ratio, comparison.low, comparison.high,
       comparison.pairs, comparison.result, comparison.identical_output});
}

std::vector<Comparison> comparisons_of(Store& store, NodeId node) {
  return store.all(
      "SELECT a, b, machine, ratio, low, high, pairs, result, identical_output FROM comparison "
      "WHERE a = ?1 OR b = ?1 ORDER BY id DESC",
      {node}, [](Row& row) {
        return Comparison{row.integer(),      row.integer(),      row.text(),
                          row.maybe_number(), row.maybe_number(), row.maybe_number(),
                          row.integer(),      row.text(),         row.flag()};
      });
}

SweepId open_sweep(Store& store, std::string_view key, NodeId baseline, std::string_view machine) {
  SweepId sweep = 0;
  store.write([&] {
    store.run("INSERT OR IGNORE INTO sweep (key, baseline, machine) VALUES (?, ?, ?)",
              {key, baseline, machine});
    sweep = *store.integer("SELECT id FROM sweep WHERE key = ? AND NOT finished", {key});
  });
  return sweep;
}

void save_variant(Store& store, SweepId sweep, const SweepVariant& variant) {
  store.run(
      "INSERT INTO sweep_variant (sweep, knobs, status, reason, code_sha256, ratio, pairs) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
      "ON CONFLICT (sweep, knobs) DO UPDATE SET status = ?3, reason = ?4, code_sha256 = ?5, ratio = ?6, "
      "pairs = ?7",
      {sweep, encode_knobs(variant.knobs), variant.status, variant.reason, variant.code_sha256, variant.ratio,
       variant.pairs});
}

std::vector<SweepVariant> variants_of(Store& store, SweepId sweep) {
  return store.all(
      "SELECT knobs, status, reason, code_sha256, ratio, pairs FROM sweep_variant WHERE sweep = ? ORDER BY "
      "id",
      {sweep}, [&](Row& row) {
        return SweepVariant{decode_knobs(store, row.text()),
                            row.text(),
                            row.text(),
                            row.text(),
                            row.maybe_number(),
                            row.integer()};
      });
}

void finish_sweep(Store& store, SweepId sweep, std::optional<NodeId> winner) {
  store.run("UPDATE sweep SET finished = 1, winner = ? WHERE id = ?", {winner, sweep});
}

std::vector<StoredSweep> sweeps_of(Store& store, std::string_view problem, size_t limit) {
  return store.all(
      "SELECT sweep.id, baseline, winner, sweep.created FROM sweep JOIN node ON node.id = baseline "
      "WHERE problem = ? ORDER BY sweep.id DESC LIMIT ?",
      {problem, limit},
      [](Row& row) { return StoredSweep{row.integer(), row.integer(), row.maybe_integer(), row.text()}; });
}

}  // namespace pond::lineage
