#include "inspect/loop_pairs.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "support/text.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {
namespace {

HotLoop made_loop(const std::string& function, const std::string& source, std::string_view mnemonics,
                  double time_ns) {
  HotLoop loop{.time_ns = time_ns};
  for (const auto mnemonic : words_of(mnemonics))
    loop.body.push_back({{.text = std::string(mnemonic), .function = function}, 0, std::nullopt, source});
  return loop;
}

std::string matched_times(const std::vector<HotLoop>& a, const std::vector<HotLoop>& b) {
  std::string text;
  for (const LoopPair& pair : match_loops(a, b))
    text += std::to_string(std::lround(pair.time_ns(0))) + ":" +
            std::to_string(std::lround(pair.time_ns(1))) + " ";
  return text;
}

std::string_view first_cause(const HotLoop& slow, const HotLoop& fast) {
  return to_string(causes_of({{fast, slow}}, 1).at(0).kind);
}

}  // namespace

TEST_CASE("loops are matched by their source, through renamed functions and past remainders") {
  const std::string sum = "for (int i = 0; i < n; ++i) sum += a[i];",
                    walk = "while (node) node = next[node];";
  const char *scalar = "add add cmp jne", *packed = "vpaddd sub jne", *chase = "movslq test jne";
  CHECK(matched_times({made_loop("main", sum, scalar, 900), made_loop("main", walk, chase, 100)},
                      {made_loop("main", walk, chase, 950), made_loop("total(int)", sum, scalar, 110)}) ==
        "100:950 900:110 ");
  CHECK(matched_times({made_loop("f<8>()", sum, packed, 1500), made_loop("f<8>()", sum, scalar, 40)},
                      {made_loop("f<1>()", sum, scalar, 9000)}) == "1500:9000 40:0 ");
  const HotLoop common = made_loop("g", "x *= x;", "imul dec jne", 1000);
  const HotLoop summing = made_loop("main", sum, scalar, 500), walking = made_loop("main", walk, chase, 600);
  CHECK(matched_times({common, summing}, {common, walking}) == "1000:1000 0:600 500:0 ");
  CHECK(matched_times({summing}, {walking}) == "500:600 ");  // each is its program's main loop
}

TEST_CASE("unrolling is not taken for a cause") {
  HotLoop once = made_loop("f", "", "mov div add jne", 1);
  HotLoop twice = made_loop("f", "", "mov div mov div add jne", 1);
  once.reloads = 1;
  twice.reloads = 2;
  twice.body.resize(8, twice.body[0]);
  CHECK(first_cause(twice, once) == "unexplained");
  CHECK(first_cause(once, made_loop("f", "", "mov imul shr add jne", 1)) == "spill");
  once.reloads = 0;
  CHECK(first_cause(once, made_loop("f", "", "mov imul shr add jne", 1)) == "division");
  CHECK(first_cause(made_loop("f", "", "cmp jl mov add jne", 1),
                    made_loop("f", "", "cmp cmovl add jne", 1)) == "branches");
}

TEST_CASE("counts name a cause, or pond says that it does not know") {
  const auto counted_loop = [](std::string_view mnemonics, double cycles, Events events,
                               double passes = 1000) {
    HotLoop loop = made_loop("f", "", mnemonics, cycles);
    for (auto& entry : loop.body) entry.events.instructions = passes;
    events.instructions = passes * loop.body.size();
    loop.counts = {passes, events, cycles};
    return loop;
  };
  const char* const plain = "mov add cmp jne";
  const HotLoop fast = counted_loop(plain, 2, {});
  CHECK(first_cause(counted_loop(plain, 12, {.branch_misses = 500}), fast) == "branch_misses");
  CHECK(first_cause(counted_loop(plain, 90, {.first_misses = 900, .last_misses = 900}), fast) ==
        "cache_misses");
  CHECK(first_cause(counted_loop(plain, 2, {}, 3000), fast) == "more_passes");
  CHECK(first_cause(counted_loop(plain, 9, {}), fast) == "same_code");
  CHECK_CONTAINS(causes_of({{fast, counted_loop("mov sub cmp jne", 9, {})}}, 1).at(0).message,
                 "does not know");

  HotLoop prefetching = counted_loop("prefetcht0 movups mov add cmp jne", 6, {.last_misses = 900});
  prefetching.vector_bytes = 16;  // it copies a pair of words
  std::string kinds;
  const HotLoop branching =
      counted_loop("mov test js add cmp jne", 30, {.last_misses = 900, .branch_misses = 500});
  for (const Cause& cause : causes_of({{prefetching, branching}}, 1))
    kinds += std::string(to_string(cause.kind)) + " ";
  CHECK(kinds == "branch_misses prefetch ");
}

}  // namespace pond
