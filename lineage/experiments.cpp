#include "lineage/experiments.hpp"

#include "lineage/graph.hpp"
#include "lineage/settings.hpp"

namespace pond::lineage {
namespace {

// From the columns ratio, low, high and pairs.
std::optional<Ratio> read_ratio(Row& row) {
  const auto median = row.maybe_number();
  const Ratio ratio{median.value_or(1), row.maybe_number(), row.maybe_number(),
                    static_cast<size_t>(row.integer())};
  return median ? std::optional(ratio) : std::nullopt;
}

CaseRatio read_case_ratio(Row& row) { return {row.text(), read_ratio(row).value_or(Ratio())}; }

// `insert` takes the owner, position, name, ratio, low, high and pairs.
void add_case_ratios(Store& store, const char* insert, int64_t owner, const std::vector<CaseRatio>& cases) {
  for (size_t i = 0; i < cases.size(); ++i) {
    const Ratio& ratio = cases[i].ratio;
    store.run(insert, {owner, i, cases[i].name, ratio.median, ratio.low, ratio.high, ratio.pairs});
  }
}

}  // namespace

void add_comparison(Store& store, const Comparison& comparison) {
  const Ratio known = comparison.ratio.value_or(Ratio());
  store.write([&] {
    store.run(
        "INSERT INTO comparison (a, b, machine, setting, objective, as_linked, ratio, low, high, pairs, "
        "result, "
        "identical_output) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {comparison.a, comparison.b, comparison.setting.machine,
         add_setting(store, problem_of_node(store, comparison.b), comparison.setting),
         to_string(comparison.objective), comparison.as_linked,
         comparison.ratio ? std::optional(known.median) : std::nullopt, known.low, known.high, known.pairs,
         to_string(known.change()), comparison.identical_output});
    add_case_ratios(store, "INSERT INTO comparison_case VALUES (?, ?, ?, ?, ?, ?, ?)",
                    *store.integer("SELECT last_insert_rowid()", {}), comparison.cases);
  });
}

std::vector<Comparison> comparisons_of(Store& store, NodeId node) {
  return store.all(
      "SELECT id, setting, a, b, machine, objective, as_linked, ratio, low, high, pairs, identical_output "
      "FROM comparison WHERE a = ?1 OR b = ?1 ORDER BY id DESC",
      {node}, [&](Row& row) {
        const int64_t id = row.integer();
        const auto setting = row.maybe_integer();
        Comparison comparison{.a = row.integer(),
                              .b = row.integer(),
                              .setting = {.machine = row.text()},
                              .objective = parse_objective(row.text()).value_or(Objective::geomean),
                              .as_linked = row.flag(),
                              .ratio = read_ratio(row),
                              .identical_output = row.flag()};
        if (setting) comparison.setting = load_setting(store, *setting);
        comparison.cases = store.all(
            "SELECT name, ratio, low, high, pairs FROM comparison_case WHERE comparison = ? ORDER BY "
            "position",
            {id}, read_case_ratio);
        return comparison;
      });
}

SweepId open_sweep(Store& store, std::string_view key, NodeId baseline, const Setting& setting,
                   Objective objective) {
  SweepId sweep = 0;
  store.write([&] {
    store.run(
        "INSERT OR IGNORE INTO sweep (key, baseline, machine, setting, objective) VALUES (?, ?, ?, ?, ?)",
        {key, baseline, setting.machine, add_setting(store, problem_of_node(store, baseline), setting),
         to_string(objective)});
    sweep = *store.integer("SELECT id FROM sweep WHERE key = ? AND NOT finished", {key});
  });
  return sweep;
}

void move_sweep(Store& store, SweepId sweep, const Setting& setting) {
  store.write([&] {
    const NodeId baseline = *store.integer("SELECT baseline FROM sweep WHERE id = ?", {sweep});
    store.run("UPDATE sweep SET machine = ?, setting = ? WHERE id = ?",
              {setting.machine, add_setting(store, problem_of_node(store, baseline), setting), sweep});
  });
}

void save_variant(Store& store, SweepId sweep, const SweepVariant& variant) {
  const std::string knobs = encode_knobs(variant.knobs);
  store.write([&] {
    store.run(
        "INSERT INTO sweep_variant (sweep, knobs, status, reason, code_sha256, ratio, pairs) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
        "ON CONFLICT (sweep, knobs) DO UPDATE SET status = ?3, reason = ?4, code_sha256 = ?5, ratio = ?6, "
        "pairs = ?7",
        {sweep, knobs, to_string(variant.status), variant.reason, variant.code_sha256, variant.ratio,
         variant.pairs});
    const int64_t id =
        *store.integer("SELECT id FROM sweep_variant WHERE sweep = ? AND knobs = ?", {sweep, knobs});
    store.run("DELETE FROM sweep_case WHERE variant = ?", {id});
    add_case_ratios(store, "INSERT INTO sweep_case VALUES (?, ?, ?, ?, ?, ?, ?)", id, variant.cases);
  });
}

std::vector<SweepVariant> variants_of(Store& store, SweepId sweep) {
  return store.all(
      "SELECT knobs, status, reason, code_sha256, ratio, pairs, id FROM sweep_variant WHERE sweep = ? "
      "ORDER BY id",
      {sweep}, [&](Row& row) {
        return SweepVariant{
            decode_knobs(store, row.text()),
            parse_variant_status(row.text()).value_or(VariantStatus::failed),
            row.text(),
            row.text(),
            row.maybe_number(),
            row.integer(),
            store.all(
                "SELECT name, ratio, low, high, pairs FROM sweep_case WHERE variant = ? ORDER BY position",
                {row.integer()}, read_case_ratio)};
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
