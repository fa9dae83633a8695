#include "lineage/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "lineage/pairings.hpp"

namespace pond::lineage {
namespace {

// A median, and the least and the most of its samples.
struct Spread {
  int64_t time_ns = 0;
  std::optional<int64_t> least_ns{};
  std::optional<int64_t> most_ns{};
};

struct Timing {
  Spread spread;
  std::string code_sha256;
  std::string token_key;
};

constexpr TimeChange no_change_in_code{.basis = TimeChange::Basis::same_code, .within_noise = true};

std::optional<Timing> timing_of(Store& store, NodeId node, SettingId setting) {
  return store.first(
      "SELECT timing.time_ns, timing.least_ns, timing.most_ns, code_sha256, token_key "
      "FROM timing JOIN run ON run.id = timing.run JOIN node ON node.id = timing.node "
      "WHERE timing.node = ? AND timing.setting = ?",
      {node, setting}, [](Row& row) {
        return Timing{{row.integer(), row.maybe_integer(), row.maybe_integer()}, row.text(), row.text()};
      });
}

// The digest of the code takes in the harness, so across two versions of pond only the tokens can tell.
bool have_same_code(const Timing& one, const std::optional<Timing>& other) {
  if (!other) return false;
  return one.token_key == other->token_key ||
         (!one.code_sha256.empty() && one.code_sha256 == other->code_sha256);
}

std::optional<TimeChange> change_in_times(const Spread& now, const Spread& before) {
  if (before.time_ns <= 0) return std::nullopt;
  const bool overlap = now.least_ns.value_or(now.time_ns) <= before.most_ns.value_or(before.time_ns) &&
                       before.least_ns.value_or(before.time_ns) <= now.most_ns.value_or(now.time_ns);
  return TimeChange{.value = static_cast<double>(now.time_ns) / static_cast<double>(before.time_ns) - 1,
                    .within_noise = overlap};
}

// Separate runs on this machine differ by tens of percent when other work comes and goes, whatever each one's
// spread.
std::optional<TimeChange> unpaired_change(const Spread& now, const Spread& before) {
  constexpr double beyond_noise = 1.5;
  auto change = change_in_times(now, before);
  if (change && std::abs(std::log1p(change->value)) < std::log(beyond_noise)) change->within_noise = true;
  return change;
}

// Of the last comparison of the two.
std::map<std::string, TimeChange> paired_cases(Store& store, NodeId node, NodeId before, SettingId setting) {
  const auto pairings = pairings_of(store, node, setting);
  const auto last = std::ranges::find(pairings, before, &Pairing::rival);
  if (last == pairings.end()) return {};
  const auto cases =
      store.all("SELECT name, ratio, low, high FROM comparison_case WHERE comparison = ? AND low > 0",
                {last->comparison}, [&](Row& row) {
                  const std::string name = row.text();
                  const Ratio ratio{row.number(), row.number(), row.number()};
                  return std::pair(name, change_in_pairs(last->was_baseline ? inverse(ratio) : ratio));
                });
  return {cases.begin(), cases.end()};
}

std::optional<int64_t> online_time(Store& store, NodeId node, std::string_view judge) {
  return store.integer(
      "SELECT min(+time_ns) FROM submission WHERE node = ? AND +judge = ? AND +verdict = 'Accepted' "
      "AND NOT outdated",
      {node, judge});
}

// Only a run under the judge's own profile tells what its compiler makes of a source.
bool same_code_online(Store& store, NodeId node, NodeId before, std::string_view judge) {
  return store.integer(R"sql(
    SELECT (EXISTS (SELECT 1 FROM node AS one JOIN node AS other USING (token_key) WHERE one.id = ?1 AND other.id = ?2)
        OR EXISTS (SELECT 1 FROM run AS one CROSS JOIN run AS other CROSS JOIN setting ON setting.id = one.setting
                   WHERE one.node = ?1 AND other.node = ?2 AND other.setting = one.setting AND profile = ?3
                     AND one.code_sha256 != '' AND +other.code_sha256 = one.code_sha256))
      AND (SELECT count(DISTINCT language) FROM submission WHERE node IN (?1, ?2) AND +judge = ?3 AND language != '') < 2)sql",
                       {node, before, judge}) == 1;
}

}  // namespace

std::string_view to_string(TimeChange::Basis basis) {
  constexpr std::string_view names[] = {"same_code", "comparison", "times"};
  return names[static_cast<int>(basis)];
}

TimeChange change_in_pairs(const Ratio& ratio) {
  TimeChange change{ratio.median - 1, TimeChange::Basis::comparison, ratio.change() == Change::inconclusive};
  if (ratio.low && ratio.high) {
    change.low = *ratio.low - 1;
    change.high = *ratio.high - 1;
  }
  return change;
}

std::string format_change(const TimeChange& change) {
  if (change.basis == TimeChange::Basis::same_code) return "same code";
  const char* evidence = change.within_noise ? " (unpaired)" : "";
  if (change.basis == TimeChange::Basis::comparison)
    evidence = change.within_noise ? " (in noise)" : " (paired)";
  return fmt::format("{:+.2f}%{}", change.value * 100, evidence);
}

std::optional<TimeChange> local_change(Store& store, NodeId node, NodeId before, SettingId setting) {
  const auto now = timing_of(store, node, setting);
  if (!now) return std::nullopt;
  const auto then = timing_of(store, before, setting);
  if (have_same_code(*now, then)) return no_change_in_code;
  if (const auto ratio = paired_ratio(store, node, before, setting)) return change_in_pairs(*ratio);
  return then ? unpaired_change(now->spread, then->spread) : std::nullopt;
}

std::optional<TimeChange> online_change(Store& store, NodeId node, NodeId before, std::string_view judge) {
  const auto then = online_time(store, before, judge);
  const auto now = then ? online_time(store, node, judge) : std::nullopt;
  if (!now) return std::nullopt;
  return same_code_online(store, node, before, judge) ? no_change_in_code : change_in_times({*now}, {*then});
}

std::vector<CaseChange> case_changes(Store& store, NodeId node, std::optional<NodeId> before,
                                     SettingId setting) {
  const auto now = timing_of(store, node, setting);
  if (!now) return {};
  const auto then = before ? timing_of(store, *before, setting) : std::nullopt;
  const auto earlier = then ? case_times(store, *before, setting) : std::vector<CaseTime>();
  const auto paired =
      before ? paired_cases(store, node, *before, setting) : std::map<std::string, TimeChange>();

  std::vector<CaseChange> cases;
  for (const CaseTime& test : case_times(store, node, setting)) {
    CaseChange& row = cases.emplace_back(CaseChange{test.name, test.time_ns});
    if (const auto old = std::ranges::find(earlier, test.name, &CaseTime::name); old != earlier.end()) {
      row.before_ns = old->time_ns;
      row.change = unpaired_change({test.time_ns, test.least_ns, test.most_ns},
                                   {old->time_ns, old->least_ns, old->most_ns});
    }
    if (paired.contains(test.name)) row.change = paired.at(test.name);
    if (have_same_code(*now, then)) row.change = no_change_in_code;
  }
  return cases;
}

}  // namespace pond::lineage
