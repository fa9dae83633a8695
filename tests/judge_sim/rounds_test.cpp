// Comparisons in seeded simulations, with the real choice of cases and the real stopping rule.
// `scripts/bench-tool coverage` runs the test of coverage with more trials.
#include "judge_sim/stats/rounds.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>

#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using SimulatedRandom = std::mt19937_64;

// The factor by which the run with this number is disturbed.
using Noise = std::function<double(SimulatedRandom&, size_t run)>;

double jitter(SimulatedRandom& random, double deviation) {
  return std::exp(std::normal_distribution<double>(0, deviation)(random));
}

bool by_chance(SimulatedRandom& random, double chance) { return std::bernoulli_distribution(chance)(random); }

Noise heavy_tails(double scale) {
  return [scale](SimulatedRandom& random, size_t) {
    return std::exp(scale * std::student_t_distribution<double>(3)(random));
  };
}

// The clock advances by one for each pair, so a budget counts pairs.
struct Simulation : PairTimer {
  std::vector<std::array<double, 2>> times;  // A's and B's for each case
  Noise noise = heavy_tails(0.002);
  ComparePlan plan{.budget_ns = 100};
  std::array<std::array<double, layout_count>, 2> layouts{{{1, 1, 1, 1}, {1, 1, 1, 1}}};
  std::optional<int64_t> interrupted_at;

  SimulatedRandom random{7};
  Draws draws;
  int64_t pairs = 0;

  std::optional<std::array<double, 2>> time_pair(size_t test, size_t round) override {
    if (pairs == interrupted_at) throw Interrupted();
    std::array<double, 2> pair = times[test];
    for (const int side : {0, 1})
      pair[side] *= layouts[side][draws.layout(side, round)] *
                    noise(random, 2 * pairs + (side == draws.first_side(round) ? 0 : 1));
    ++pairs;
    return pair;
  }

  std::optional<Pair> time_uneven_pair(size_t test, size_t round, int slow_side, double least_ns) override {
    Pair pair = *time_pair(test, round);
    const double cutoff = std::max(least_ns, lost_by_far * pair[1 - slow_side]);
    if (pair[slow_side] <= cutoff) return std::nullopt;
    pair[slow_side] = cutoff;
    return pair;
  }

  int64_t spent_ns() const override { return pairs; }

  Rounds start() {
    pairs = 0;
    draws = Draws(random(), !plan.as_linked);
    std::vector<CheckedCase> cases;
    cases.reserve(times.size());
    for (const auto& [a, b] : times) cases.push_back({"", {a * noise(random, 0), b * noise(random, 0)}, 1});
    return {cases, plan, draws};
  }

  Conclusion run() {
    Rounds rounds = start();
    rounds.run(*this);
    return rounds.conclusion();
  }

  int count(Change change, int trials) {
    int found = 0;
    for (int trial = 0; trial < trials; ++trial) found += run().overall->change() == change;
    return found;
  }

  int claims(int trials) { return trials - count(Change::inconclusive, trials); }
};

// B is slower on fifty tiny cases, and twice as fast on a large one.
Simulation tiny_and_large(Objective objective) {
  Simulation simulation;
  simulation.times.assign(50, {1, 3});
  simulation.times.push_back({100'000, 50'000});
  simulation.plan = {.objective = objective, .budget_ns = 2000};
  return simulation;
}

}  // namespace

TEST_CASE("stopping early does not inflate false alarms, or miss a real difference") {
  Simulation simulation;
  simulation.times = {{1, 1}};
  CHECK(simulation.claims(1000) <= 15);
  simulation.times = {{1, 1.01}};
  simulation.noise = heavy_tails(0.01);
  simulation.plan.budget_ns = 200;
  CHECK(simulation.claims(100) >= 98);
}

TEST_CASE("the interval covers the truth 99% of the time, stopping rule included") {
  const char* asked = std::getenv("POND_SIMULATED_TRIALS");
  const int trials = parse_number<int>(asked ? asked : "").value_or(100);
  const auto drift = [](SimulatedRandom& random, size_t run) {
    return (1 + 0.2 * std::sin(static_cast<double>(run) / 15)) * jitter(random, 0.003);
  };
  const auto outliers = [](SimulatedRandom& random, size_t) {
    return (by_chance(random, 0.1) ? 3 : 1) * jitter(random, 0.003);
  };
  const auto two_values = [](SimulatedRandom& random, size_t) {
    return (by_chance(random, 0.4) ? 1.1 : 1) * jitter(random, 0.001);
  };
  struct Model {
    const char* name;
    Noise noise;
    std::vector<double> case_times{1};
    std::array<double, layout_count> layouts{1, 1, 1, 1};
    Objective objective = Objective::max;
  };
  const Model models[] = {
      {"drift", drift},
      {"outliers", outliers},
      {"two values", two_values},
      {"two values, and layouts up to 2x apart", two_values, {1}, {1, 1.05, 2, 1}},
      {"outliers, max of 6 cases within 1%", outliers, {1, 1, 1, 0.998, 0.995, 0.99}},
      {"two values, max of 3 equal cases", two_values, {1, 1, 1}},
      {"drift, sum of 4 cases", drift, {1, 0.5, 0.1, 0.001}, {1, 1, 1, 1}, Objective::sum}};
  int all_misses = 0;
  int all_trials = 0;
  for (const Model& model : models) {
    Simulation simulation;
    simulation.noise = model.noise;
    simulation.plan.objective = model.objective;
    simulation.layouts = {model.layouts, model.layouts};
    int misses = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const double truth = std::array{1.0, 1.01, 1.05, 2.0}[trial % 4];
      simulation.times.clear();
      for (const double time : model.case_times) simulation.times.push_back({time, time * truth});
      simulation.plan.budget_ns = 60 + trial % 141;
      const Ratio ratio = *simulation.run().overall;
      misses += !ratio.low || *ratio.low > truth || *ratio.high < truth;
    }
    if (asked) fmt::print("| {} | {} | {:.2f}% |\n", model.name, trials, 100.0 * (trials - misses) / trials);
    all_misses += misses;
    all_trials += trials;
  }
  CHECK(all_misses <= all_trials / 100);
}

TEST_CASE("each objective has its own answer, and cases that disagree are noticed") {
  const Conclusion by_max = tiny_and_large(Objective::max).run();
  CHECK(by_max.overall->median == doctest::Approx(0.5).epsilon(0.01));
  CHECK(by_max.cases.size() == 51);
  CHECK(by_max.cases_disagree());
  CHECK(tiny_and_large(Objective::sum).run().overall->median ==
        doctest::Approx(50'150.0 / 100'050).epsilon(0.01));
  CHECK(tiny_and_large(Objective::geomean).run().overall->change() == Change::slower);

  Simulation agreeing;
  agreeing.times = {{1, 2}, {100, 110}};
  CHECK_FALSE(agreeing.run().cases_disagree());
}

TEST_CASE("only the cases that can decide are timed, unless the others are cheap") {
  for (const Objective objective : {Objective::max, Objective::sum}) {
    Simulation simulation = tiny_and_large(objective);
    const Conclusion conclusion = simulation.run();
    CHECK(simulation.pairs == fewest_pairs_for_interval);
    CHECK(std::ranges::count(conclusion.cases, true, &CaseRatio::deciding) == 1);
  }
  Simulation few;
  few.times = {{1, 3}, {1000, 500}};
  CHECK(few.run().cases[0].ratio.change() == Change::slower);
}

TEST_CASE("max sets each source's own slowest case against the other's") {
  Simulation simulation;
  simulation.times = {{100, 10}, {10, 80}, {60, 60}};
  CHECK(simulation.run().overall->median == doctest::Approx(0.8).epsilon(0.01));
}

TEST_CASE(
    "a source is not called the faster while a case that was nearly its slowest has become its slowest") {
  Simulation simulation;
  simulation.times = {{100, 99}, {98.5, 101}};
  simulation.plan.budget_ns = 400;
  CHECK(simulation.count(Change::faster, 50) == 0);
}

TEST_CASE("a comparison ends as soon as any difference is shown to be under 0.5%") {
  Simulation simulation;
  simulation.times = {{1, 1}};
  simulation.plan.budget_ns = 1000;
  CHECK(simulation.run().overall->is_negligible());
  CHECK(simulation.pairs < 40);
}

TEST_CASE("a side that has lost by far is stopped, unless it only seemed slow") {
  const std::vector<CheckedCase> cases{{"", {6e9, 4e7}, 1}};
  Simulation simulation;
  for (const double slow_ns : {6e9, 4.4e7}) {
    simulation.times = {{slow_ns, 4e7}};
    Rounds rounds(cases, simulation.plan, {}, far_slower_side(cases, Objective::max));
    rounds.run(simulation);
    const Conclusion conclusion = rounds.conclusion();
    CHECK(conclusion.overall->median == doctest::Approx(4e7 / slow_ns).epsilon(0.01));
    CHECK(conclusion.overall->change() == Change::faster);
    CHECK(conclusion.stopped_side.has_value() == (slow_ns > 1e9));
  }
}

TEST_CASE("a disturbed check does not hide the slowest case") {
  Simulation simulation = tiny_and_large(Objective::max);
  std::vector<CheckedCase> cases(51, {"", {1, 3}, 1});
  for (size_t i = 0; i < 3; ++i) cases[i].rough_ns = {1e6, 1e6};
  cases.back().rough_ns = simulation.times.back();
  Rounds rounds(cases, simulation.plan, {});
  rounds.run(simulation);
  CHECK(rounds.conclusion().overall->median == doctest::Approx(0.5).epsilon(0.01));
}

TEST_CASE("a luckier layout is no gain, but being fast in every layout is") {
  Simulation simulation;
  simulation.times = {{1, 1}};
  simulation.layouts = {{{1.03, 1, 1.01, 1.02}, {1, 1.01, 1.02, 1.03}}};
  CHECK(simulation.claims(100) <= 2);
  simulation.plan.as_linked = true;
  CHECK(simulation.run().overall->change() == Change::faster);

  simulation.plan.as_linked = false;
  simulation.layouts = {{{1, 1, 2, 1}, {1, 1, 1, 1}}};
  CHECK(simulation.count(Change::faster, 20) == 20);
  simulation.plan.rounds = 100;
  const Conclusion aligned = simulation.run();
  CHECK(aligned.overall->median == doctest::Approx(std::pow(2, -0.25)).epsilon(0.01));
  CHECK(aligned.layout_effects[0]->shown);
  CHECK(aligned.layout_effects[0]->spread == doctest::Approx(1).epsilon(0.02));
  CHECK_FALSE(aligned.layout_effects[1]->shown);
}

TEST_CASE("what a few layouts leave of a large effect is no gain, however many pairs there are") {
  Simulation simulation;
  simulation.times = {{1, 1}};
  simulation.layouts = {{{1.3, 1, 1.06, 1.02}, {1, 1.3, 1, 1}}};
  simulation.plan.rounds = 1000;
  const Ratio ratio = simulation.run().overall.value();
  CHECK(ratio.median < 0.99);
  CHECK(ratio.change() == Change::inconclusive);
}

TEST_CASE("the budget is kept, and one too small for a round gives no ratio") {
  Simulation simulation = tiny_and_large(Objective::geomean);
  simulation.plan.budget_ns = 320;
  CHECK(simulation.run().overall->pairs == 6);
  CHECK(simulation.pairs <= 320);

  simulation.plan.budget_ns = 50;
  Rounds rounds = simulation.start();
  rounds.run(simulation);
  CHECK(simulation.pairs == 0);
  CHECK(rounds.round_ns() == 51);
  CHECK_FALSE(rounds.conclusion().overall);
}

TEST_CASE("the rounds that were whole survive an interrupt") {
  Simulation simulation;
  simulation.times = {{1, 2}, {1, 2}};
  simulation.plan.objective = Objective::geomean;
  simulation.plan.rounds = 20;
  simulation.interrupted_at = 21;
  Rounds rounds = simulation.start();
  CHECK_THROWS_AS(rounds.run(simulation), Interrupted);
  CHECK(rounds.conclusion().overall->pairs == 10);
  CHECK(rounds.conclusion().overall->change() == Change::slower);
}

}  // namespace pond
