#include "model/spikes.hpp"

#include <doctest/doctest.h>

#include <map>
#include <ostream>

namespace pond {
namespace {

constexpr int64_t spike_test_ms = 1'000'000;
constexpr Spikes nine_ms_spikes{9 * spike_test_ms, 0.052};

std::vector<OnlineCase> cases_taking(const std::map<std::string, std::vector<int>>& families) {
  std::vector<OnlineCase> cases;
  for (const auto& [family, times] : families)
    for (int number = 0; const int time : times)
      cases.push_back({family + "_0" + std::to_string(number++), {"Accepted", {}, time * spike_test_ms}});
  return cases;
}

int64_t spike_free_ms(const std::map<std::string, std::vector<int>>& families) {
  return without_spikes(cases_taking(families), nine_ms_spikes).value().time_ns / spike_test_ms;
}

}  // namespace

TEST_CASE("a case that lies one spike above its peers is taken to have had one") {
  CHECK(spike_free_ms({{"example", {1, 10}}, {"max", {12, 21, 13, 12}}}) == 13);
  CHECK(spike_free_ms({{"max", {12, 21, 12, 22, 12}}}) == 13);
  CHECK(spike_free_ms({{"alone", {21}}, {"max", {12, 12, 11}}}) == 12);
  CHECK(spike_free_ms({{"max", {12, 12}}, {"small", {5, 14, 5}}}) == 12);
}

TEST_CASE("cases that are slow for reasons of their own are left alone") {
  CHECK(spike_free_ms({{"killer", {21, 21, 20}}, {"max", {12, 12, 12, 12}}}) == 21);
  CHECK(spike_free_ms({{"random", {3, 12, 8}}}) == 12);
  CHECK(spike_free_ms({{"max", {12, 40, 12}}}) == 40);
  CHECK(spike_free_ms({{"only", {21}}}) == 21);
}

TEST_CASE("only the cases within a spike of the slowest can spoil a submission") {
  auto cases = cases_taking({{"example", {1, 1}}, {"max", {12, 21, 12}}});
  const SpikeFreeTime clean = without_spikes(cases, nine_ms_spikes).value();
  CHECK(clean.spiked_cases == std::vector<std::string>{"max_01"});
  CHECK(clean.clean_chance == doctest::Approx(0.948 * 0.948 * 0.948));
  CHECK(!without_spikes(cases, Spikes()));
  cases[0].result.time_ns.reset();
  CHECK(!without_spikes(cases, nine_ms_spikes));
}

}  // namespace pond
