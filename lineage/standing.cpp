#include "lineage/standing.hpp"
#include "lineage/submissions.hpp"

#include <algorithm>
#include <cmath>

namespace pond::lineage {
namespace {

// The least time of the node's accepted entries on the board, each without its spikes. It must have one.
int64_t least_online_time(Store& store, const Board& board, NodeId node, const Spikes& spikes) {
  const auto entries = store.all(
      R"sql(
    SELECT sid, site, time_ns FROM submission
    WHERE node = ?1 AND verdict = 'Accepted' AND time_ns > 0 AND judge = ?2 AND (?3 = '' OR site IN (?3, '')))sql",
      {node, board.place.judge, board.place.site},
      [&](Row& row) { return Entry{node, {board.place.judge, row.text(), row.text()}, "", row.integer()}; });
  int64_t least_ns = INT64_MAX;
  for (const Entry& entry : entries) {
    const auto clean = without_spikes(online_cases_of(store, node, entry.ref), spikes);
    least_ns = std::min(least_ns, clean && clean->time_ns > 0 ? clean->time_ns : entry.time_ns);
  }
  return least_ns;
}

}  // namespace

std::vector<Entry> accepted_entries(Store& store, const Board& board, const Threshold& rule) {
  auto entries = store.all(R"sql(
    SELECT node, judge, sid, site, submission.author, time_ns, listed, outdated
    FROM submission CROSS JOIN node ON node.id = node
    WHERE verdict = 'Accepted' AND time_ns NOT NULL AND problem = ?1 AND +judge = ?2 AND (?3 = '' OR site IN (?3, ''))
    ORDER BY length(sid), sid)sql",
                           {board.problem, board.place.judge, board.place.site}, [](Row& row) {
                             return Entry{row.integer(), {row.text(), row.text(), row.text()},
                                          row.text(),    row.integer(),
                                          row.flag(),    row.flag()};
                           });
  if (rule.newer_wins_ties) std::ranges::reverse(entries);
  std::ranges::stable_sort(entries, {}, &Entry::time_ns);
  return entries;
}

int64_t threshold_for(const Threshold& rule, int64_t rival_ns, bool rival_is_earlier) {
  // In whole millionths, because 0.99 is not a double and the product must not round down past an integer.
  constexpr int64_t million = 1'000'000;
  const int64_t factor = std::llround((rival_is_earlier ? rule.earlier_rival : rule.later_rival) * million);
  const int64_t level = rival_ns / million * factor + rival_ns % million * factor / million + rule.margin_ns;
  return rule.newer_wins_ties && !rival_is_earlier ? level - 1 : level;
}

SubmissionRef last_place(Store& store, std::string_view problem, std::string_view judge) {
  // A submission that is only cited says nothing of where the problem is judged.
  return store
      .first(R"sql(
    SELECT judge, iif(listed, site, '') FROM submission CROSS JOIN node ON node.id = node
    WHERE problem = ? AND ? IN ('', judge) AND (listed OR verdict NOT NULL)
    ORDER BY listed DESC, submission.id DESC)sql",
             {problem, judge},
             [](Row& row) { return SubmissionRef{.judge = row.text(), .site = row.text()}; })
      .value_or(SubmissionRef());
}

std::string site_tests(Store& store, const Board& board) {
  const auto versions =
      store.texts("SELECT version FROM site_tests WHERE judge = ? AND ? IN ('', site) AND problem = ?",
                  {board.place.judge, board.place.site, board.problem});
  return versions.empty() ? "" : versions[0];
}

void set_site_tests(Store& store, const Board& board, std::string_view version) {
  store.run("REPLACE INTO site_tests VALUES (?, ?, ?, ?)",
            {board.place.judge, board.place.site, board.problem, version});
}

Estimate estimate_online_time(Store& store, const Board& board, const Node& node, const Spikes& spikes) {
  // Code of about the same speed tends to meet the same bottleneck, so only the nearest pairs count.
  auto ratios =
      store.all(R"sql(
    SELECT node, timing.time_ns FROM submission CROSS JOIN timing USING (node)
    WHERE setting = ?1 AND verdict = 'Accepted' AND submission.time_ns > 0 AND timing.time_ns > 0 AND node != ?3
      AND +judge = ?4 AND (?5 = '' OR site IN (?5, ''))
    GROUP BY node ORDER BY max(1.0 * timing.time_ns / ?2, 1.0 * ?2 / timing.time_ns) LIMIT 9)sql",
                {node.setting.id, node.time_ns, node.id, board.place.judge, board.place.site}, [&](Row& row) {
                  const int64_t online_ns = least_online_time(store, board, row.integer(), spikes);
                  return static_cast<double>(online_ns) / row.number();
                });
  const size_t pairs = ratios.size();
  if (pairs < Estimate::fewest_pairs) return {pairs};
  std::ranges::sort(ratios);
  const auto scaled = [&](double ratio) { return std::llround(ratio * static_cast<double>(*node.time_ns)); };
  return {pairs, scaled((ratios[(pairs - 1) / 2] + ratios[pairs / 2]) / 2), scaled(ratios.front()),
          scaled(ratios.back())};
}

}  // namespace pond::lineage
