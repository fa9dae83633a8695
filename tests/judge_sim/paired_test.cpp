#include "judge_sim/stats/paired.hpp"

#include "judge_sim/stats/statistics.hpp"
#include "support/text.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {
namespace {

// The rows of samples.csv are the rounds of one case, or else one case each.
Conclusion conclude_sample(const char* name) {
  const std::string csv = read_file(test::test_file("cases/samples") / name / "samples.csv");
  const auto lines = lines_of(csv);
  std::vector<PairedTimes> cases;
  for (size_t i = 1; i < lines.size(); ++i) {
    const auto fields = split(lines[i], ',');
    if (cases.empty() || !lines[0].starts_with("round")) cases.push_back({std::string(fields[0])});
    if (const auto a = parse_number<double>(fields[1])) cases.back().a.push_back(*a);
    if (const auto b = parse_number<double>(fields[2])) cases.back().b.push_back(*b);
  }
  return conclude(cases);
}

}  // namespace

TEST_CASE("a cold first run does not decide") {
  const Ratio ratio = *conclude_sample("cold-first-run").overall;
  CHECK(ratio.median == doctest::Approx(1.05).epsilon(0.001));
  CHECK(ratio.change() == Change::slower);
}

TEST_CASE("only shared cases count, and the missing one is named") {
  const Conclusion conclusion = conclude_sample("geomean-unequal-sets");
  CHECK(conclusion.overall->median == 1);
  CHECK(conclusion.missing == std::vector<std::string>{"large"});
}

TEST_CASE("times are not rounded before the ratio") {
  const Ratio ratio = *conclude_sample("rounded-to-integer").overall;
  CHECK(ratio.median == doctest::Approx(1.10));
  CHECK(ratio.change() == Change::inconclusive);  // one pair proves nothing
}

TEST_CASE("a time of zero is invalid, not a win") {
  const Conclusion conclusion = conclude_sample("zero-time-wins");
  CHECK_FALSE(conclusion.overall.has_value());
  CHECK(conclusion.invalid == std::vector<std::string>{"small"});
}

TEST_CASE("the interval's ranks are those at which the gamblers win") {
  const auto low_rank = [](int pairs) {
    std::vector<double> ranks;
    for (int i = 1; i <= pairs; ++i) ranks.push_back(i);
    return estimate_ratio(ranks).low.value_or(0);
  };
  CHECK(low_rank(fewest_pairs_for_interval - 1) == 0);
  CHECK(low_rank(fewest_pairs_for_interval) == 1);
  CHECK(low_rank(pairs_that_bear_an_outlier) == 2);
  CHECK(low_rank(100) == 32);
  CHECK(low_rank(10'000) == 4790);
}

TEST_CASE("the record's errors are modelled to fail about 4% of inputs") {
  CHECK(failure_chance({.tolerance = 6, .rms_error = 1.007, .elements = 4096 * 4096}) ==
        doctest::Approx(0.042).epsilon(0.002));
}

}  // namespace pond
