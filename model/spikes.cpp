#include "model/spikes.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace pond {
namespace {

// "max_random_03" is of the family "max_random_", whose cases come from one generator.
std::string_view family_of_case(std::string_view name) {
  name = name.substr(0, name.rfind('.'));
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

// The times that the case's own is held against: its family's or, if it is alone in that, all the others'.
std::vector<int64_t> times_of_peers(const OnlineCase& test, const std::vector<OnlineCase>& cases) {
  std::vector<int64_t> family, all;
  for (const OnlineCase& other : cases) {
    if (&other == &test) continue;
    all.push_back(*other.result.time_ns);
    if (family_of_case(other.name) == family_of_case(test.name)) family.push_back(*other.result.time_ns);
  }
  return family.empty() ? all : family;
}

// A spiked time lies about one delay above a group of its peers, and fewer lie above that group than in it.
bool looks_spiked(int64_t time_ns, const std::vector<int64_t>& peers, int64_t delay_ns) {
  const int64_t slack_ns = delay_ns / 3, usual_ns = time_ns - delay_ns;
  const auto usual =
      std::ranges::count_if(peers, [&](int64_t peer) { return std::abs(peer - usual_ns) <= slack_ns; });
  const auto above = std::ranges::count_if(peers, [&](int64_t peer) { return peer > usual_ns + slack_ns; });
  return usual_ns >= 0 && above < usual;
}

}  // namespace

std::optional<SpikeFreeTime> without_spikes(const std::vector<OnlineCase>& cases, const Spikes& spikes) {
  const auto is_timed = [](const OnlineCase& test) { return test.result.accepted() && test.result.time_ns; };
  if (spikes.delay_ns == 0 || cases.empty() || !std::ranges::all_of(cases, is_timed)) return std::nullopt;
  SpikeFreeTime estimate;
  std::vector<int64_t> times;
  times.reserve(cases.size());
  for (const OnlineCase& test : cases) {
    const bool spiked = looks_spiked(*test.result.time_ns, times_of_peers(test, cases), spikes.delay_ns);
    if (spiked) estimate.spiked_cases.push_back(test.name);
    times.push_back(*test.result.time_ns - (spiked ? spikes.delay_ns : 0));
  }
  estimate.time_ns = std::ranges::max(times);
  const auto exposed = std::ranges::count_if(
      times, [&](int64_t time_ns) { return time_ns + spikes.delay_ns > estimate.time_ns; });
  estimate.clean_chance = std::pow(1 - spikes.chance, exposed);
  return estimate;
}

}  // namespace pond
