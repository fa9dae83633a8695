#include "tune/tuner.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/helpers/fake_measurer.hpp"
#include "tune/space.hpp"

namespace pond::test {
namespace {

int value_of_x(const Knobs& knobs) { return std::stoi(knobs.at("x")); }
Knobs x_at(int value) { return {{"x", std::to_string(value)}}; }

// One knob from 0 to 9, which is fastest at 7. The default is 0.
struct FakeSweep {
  SweepPlan plan{{{"x", {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}}}, x_at(0), 1'000'000'000};
  FakeMeasurer measurer;
  FakeNotebook notebook;

  FakeSweep() {
    measurer.defaults = plan.defaults;
    measurer.time = [](const Knobs& knobs, SweepPart) { return 10.0 + std::abs(value_of_x(knobs) - 7); };
  }

  SweepResult run() { return run_sweep(plan, measurer, notebook); }
  VariantStatus status_at(int x) const { return notebook.rows.at(x_at(x)).status; }
};

}  // namespace

TEST_CASE_FIXTURE(FakeSweep, "a sweep times only what compiles to new code, and confirms its winner") {
  measurer.is_refused = [](const Knobs& knobs) { return value_of_x(knobs) == 2; };
  measurer.code = [](const Knobs& knobs) { return value_of_x(knobs) == 1 ? "0" : knobs.at("x"); };
  const SweepResult result = run();
  CHECK(result.best == x_at(7));
  CHECK(result.confirmation.ratio->change() == Change::faster);
  CHECK(result.rows.front().knobs == x_at(7));
  CHECK(notebook.rows.size() == 10);
  CHECK(status_at(1) == VariantStatus::duplicate);
  CHECK(status_at(2) == VariantStatus::refused);
  CHECK(measurer.screened.size() == 7);
  CHECK(measurer.elapsed_ns() <= plan.budget_ns);
}

TEST_CASE_FIXTURE(FakeSweep, "a leader that was only lucky leaves the default in place") {
  measurer.time = [](const Knobs& knobs, SweepPart part) {
    return value_of_x(knobs) == 3 && part != SweepPart::confirm ? 0.5 : 1.0;
  };
  const SweepResult result = run();
  CHECK(result.leader == x_at(3));
  CHECK(result.best == plan.defaults);
}

TEST_CASE_FIXTURE(FakeSweep, "when the default fails, the first variant that passes is the baseline") {
  measurer.time = [](const Knobs& knobs, SweepPart) { return value_of_x(knobs) - 7.0; };
  const SweepResult result = run();
  CHECK(result.default_failure == "Wrong Answer");
  CHECK(value_of_x(result.baseline) > 7);
  CHECK(result.best == x_at(8));
  CHECK(status_at(5) == VariantStatus::failed);
}

TEST_CASE_FIXTURE(FakeSweep, "a resumed sweep screens no variant twice") {
  measurer.interrupted_at = 5;
  const SweepResult cut_short = run();
  CHECK(cut_short.interrupted);
  CHECK_FALSE(cut_short.best);
  CHECK_FALSE(cut_short.rows.empty());
  for (const SweepVariant& row : cut_short.rows) CHECK(row.ratio);
  measurer.interrupted_at = INT64_MAX;
  const SweepResult result = run();
  CHECK(result.resumed > 0);
  CHECK(result.best == x_at(7));
  CHECK(measurer.screened.size() == 9);
}

TEST_CASE_FIXTURE(FakeSweep, "a resumed sweep keeps the baseline that stood in for its default") {
  measurer.time = [](const Knobs& knobs, SweepPart) { return value_of_x(knobs) - 3.0; };
  measurer.interrupted_at = 2;
  const SweepResult first = run();
  REQUIRE(first.interrupted);
  measurer.interrupted_at = INT64_MAX;
  const SweepResult second = run();
  CHECK(second.baseline == first.baseline);
  CHECK(second.best == x_at(4));
}

TEST_CASE_FIXTURE(FakeSweep, "a sweep with little time tries the earlier winners first") {
  for (int x = 10; x < 1000; ++x) plan.sweep["x"].push_back(std::to_string(x));
  plan.budget_ns = 50'000'000;
  plan.earlier_winners = {x_at(777)};
  measurer.time = [](const Knobs& knobs, SweepPart) { return value_of_x(knobs) == 777 ? 1.0 : 2.0; };
  CHECK(run().best == x_at(777));
  CHECK(measurer.screened.front() == x_at(777));
}

TEST_CASE_FIXTURE(FakeSweep, "a lost job leaves the sweep without a winner until it has run again") {
  measurer.is_lost = [](const Knobs& knobs) { return value_of_x(knobs) == 7; };
  const SweepResult unfinished = run();
  CHECK(unfinished.lost == std::vector<std::string>{"x=7: no result"});
  CHECK_FALSE(unfinished.best);
  measurer.is_lost = [](const Knobs&) { return false; };
  CHECK(run().best == x_at(7));
}

TEST_CASE_FIXTURE(FakeSweep, "a budget too small for one round tells its cost, and names no leader") {
  plan.budget_ns = 1000;
  const SweepResult result = run();
  CHECK(result.round_ns == 1'000'000);
  CHECK_FALSE(result.leader);
  CHECK(result.best != x_at(7));
}

TEST_CASE_FIXTURE(
    FakeSweep, "a sweep keeps to its budget, however small, and names only a winner that it has confirmed") {
  for (int x = 10; x < 100; ++x) plan.sweep["x"].push_back(std::to_string(x));
  for (const int64_t rounds : {3, 8, 20, 40, 100, 300}) {
    plan.budget_ns = rounds * 1'000'000;
    measurer.rounds_run = 0;
    notebook.rows.clear();
    const SweepResult result = run();
    CHECK(measurer.rounds_run <= rounds + 1);
    CHECK((result.best == plan.defaults || result.confirmation.ratio->change() == Change::faster));
  }
}

TEST_CASE("a space too large to count has a finite size") {
  Sweep sweep;
  for (int knob = 0; knob < 400; ++knob)
    sweep["k" + std::to_string(knob)] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
  CHECK(std::isfinite(size_of(sweep)));
  CHECK(size_text(sweep) == "about 10^400");
  CHECK(size_text({{"a", {"1", "2"}}, {"b", {"1", "2", "3"}}}) == "6");
}

}  // namespace pond::test
