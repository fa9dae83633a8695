#include "inspect/advice.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace pond {
namespace {

// In a run of 30 ms with 32 MB, on a machine with cycles of 1 ns.
std::vector<Advice> advice_for(const std::vector<Charge>& charges, const std::vector<HotLoop>& loops = {}) {
  const Breakdown breakdown{.time_ns = 30'000'000};
  return advise({breakdown,
                 charges,
                 loops,
                 Floor{.input_bytes = 1'000'000, .output_bytes = 1'000'000},
                 32 << 10,
                 {.cycle_ns = 1, .small_page_ns = 1200, .huge_page_ns = 200}});
}

// A million passes of 20 cycles.
std::string first_advice_on_loop(Events events, const Throughput& model) {
  events.instructions = 1e6;
  const HotLoop loop{.body = {{}}, .time_ns = 20e6, .counts = LoopCounts{1e6, events, 20}, .model = model};
  return advice_for({}, {loop}).at(0).kind;
}

}  // namespace

TEST_CASE("advice has a size and a place, and the largest comes first") {
  const auto advice =
      advice_for({{Phase::library, 4e6, "scanf"},
                  {Phase::page_faults, 9.6e6, "main", SourceLine{"src/main.cpp", 7}, nullptr, 8000},
                  {.phase = Phase::writing, .time_ns = 6e6, .bytes = 8},
                  {Phase::library, 1e5, "malloc"}});
  REQUIRE(advice.size() == 3);
  CHECK(advice[0].text.starts_with("page faults take 9.6 ms of 30.0 ms, at main.cpp:7; huge pages"));
  CHECK(advice[0].saving_ns == 8'000'000);
  CHECK(advice[0].file == "src/main.cpp");
  CHECK(advice[1].kind == "small_writes");
  CHECK(advice[2].kind == "library_input");
}

TEST_CASE("no advice asks for what the program does already") {
  CHECK(advice_for({{.phase = Phase::page_faults, .time_ns = 3e6, .page_faults = 16}}).empty());
  CHECK(advice_for({{.phase = Phase::writing, .time_ns = 6e6, .bytes = 1 << 16}}).empty());
}

TEST_CASE("a loop's time goes to the cause that can account for it") {
  const Throughput quick{.cycles = 2, .least_cycles = 2};
  CHECK(first_advice_on_loop({.branch_misses = 5e5}, quick) == "branch_misses");
  CHECK(first_advice_on_loop({.first_misses = 5e5, .last_misses = 5e5}, quick) == "cache_misses");
  CHECK(first_advice_on_loop({.last_misses = 1e5}, {.cycles = 20, .least_cycles = 4, .chain = {"imul"}}) ==
        "dependency_chain");
  CHECK(first_advice_on_loop({.branch_misses = 1e6}, {.cycles = 15, .least_cycles = 15}) == "hot_loop");
}

}  // namespace pond
