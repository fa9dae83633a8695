#include "workflow/measure/inspect/inspect.hpp"

#include <algorithm>

#include "history/resolve.hpp"
#include "inspect/function_names.hpp"
#include "support/error.hpp"
#include "tests/helpers/judging.hpp"
#include "workflow/measure/inspect/quick.hpp"

namespace pond::test {
namespace {

constexpr int64_t one_round_ns = 1;

InspectRequest planted_pair(const Arena& arena, const std::string& profile) {
  return {.specs = {test_file("cases/inspect/good.cpp"), test_file("cases/inspect/planted.cpp")},
          .source = {.problem = arena / "ok", .profile = profile},
          .counting = Counting::never,
          .loops = 20,
          .budget_ns = one_round_ns};
}

const LoopPair& hottest_pair_in(const PairInspection& inspected, std::string_view function) {
  const auto found = std::ranges::find_if(inspected.pairs, [&](const LoopPair& pair) {
    return pair.sides[1] && short_function(pair.sides[1]->function()) == function;
  });
  REQUIRE_MESSAGE(found != inspected.pairs.end(), function);
  REQUIRE_MESSAGE(found->sides[0], function);
  CHECK(short_function(found->sides[0]->function()) == function);
  return *found;
}

HotLoop loop_of_samples(int64_t samples) { return {.samples = samples, .time_ns = 10.0 * samples}; }

}  // namespace

TEST_CASE("inspect names the loop and the cause of a spill, a lost vectorisation and a longer chain" *
          doctest::skip(!find_llvm_mca())) {
  const Arena arena;
  for (const auto& [profile, cpu] : {std::pair("duck", "skylake"), std::pair("yosupo", "znver3")}) {
    const std::string shown = profile;
    INFO(shown);
    const PairInspection inspected = inspect_pair(Workspace(arena.path()), planted_pair(arena, profile));
    REQUIRE(inspected.ratio);
    CHECK(inspected.sides[1].cpu.model == cpu);
    for (const auto& [function, kind] :
         {std::pair("mix", Cause::Kind::spill), std::pair("add", Cause::Kind::vectorisation),
          std::pair("hash", Cause::Kind::dependency_chain)}) {
      const LoopPair& pair = hottest_pair_in(inspected, function);
      CHECK(to_string(causes_of(pair, 1).at(0).kind) == to_string(kind));
      CHECK(to_string(causes_of(pair, 0).at(0).kind) != to_string(kind));
      CHECK(pair.sides[1]->line().value().file.ends_with("planted.cpp"));
      CHECK(pair.sides[1]->body.back().source.starts_with("for ("));
    }
    CHECK_CONTAINS(causes_of(hottest_pair_in(inspected, "hash"), 1).at(0).message, "imul, xor, imul");
    CHECK(causes_of(hottest_pair_in(inspected, "unchanged"), 1).at(0).kind == Cause::Kind::same_code);
  }
}

TEST_CASE("inspect takes the slowest case, and tells of a source that fails") {
  const Playground playground;
  for (const auto& [name, passes] : {std::pair("a", "1"), std::pair("b", "100000000"), std::pair("c", "1")}) {
    playground.write(std::string("t/") + name + ".in", passes);
    playground.write(std::string("t/") + name + ".out", "ok\n");
  }
  const std::string counting =
      "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); while (n--) asm(\"\"); ";
  InspectRequest request{.specs = {playground.write("right.cpp", counting + "puts(\"ok\"); }"),
                                   playground.write("wrong.cpp", counting + "}")},
                         .source = {.problem = playground / "t", .profile = "yosupo"},
                         .counting = Counting::never,
                         .budget_ns = one_round_ns};
  const Workspace workspace(playground.path());
  const Inspection alone = inspect_source(workspace, request);
  CHECK(alone.run.value().name == "b");
  CHECK(alone.loops.at(0).line().value().line == 2);

  const PairInspection inspected = inspect_pair(workspace, request);
  CHECK(!inspected.sides[0].found_fault());
  CHECK(inspected.sides[1].run.value().verdict == Verdict::wrong_answer);
  CHECK(!inspected.ratio);
  CHECK(!inspected.sides[1].node);

  const auto stored = inspect_quickly(workspace, resolve_source(workspace, request.specs[0], request.source));
  CHECK(stored.value().node == alone.node);
  CHECK(stored->breakdown.test == "b");
  CHECK(stored->advice.at(0).line == 2);

  request.specs = {"1001a", "mmmf4k"};
  request.source = {};
  CHECK_THROWS_WITH_AS(inspect_pair(workspace, request), doctest::Contains("one problem"), InputError);
}

TEST_CASE("the parts of two runs add up, and only a change beyond the noise counts") {
  PairInspection inspected{.ratio = Ratio{1.3, 1.29, 1.31, 31}};
  inspected.sides[0].breakdown = {.time_ns = 100'000, .parts = {{Phase::own_code, "", 100'000}}};
  inspected.sides[1].breakdown = {
      .time_ns = 130'000,
      .parts = {
          {Phase::page_faults, "", 10'000}, {Phase::own_code, "", 116'000}, {Phase::library, "scanf", 4000}}};
  for (Inspection& side : inspected.sides) side.sample_ns = 10;
  inspected.pairs = {{{loop_of_samples(7000), loop_of_samples(7050)}},
                     {{loop_of_samples(10), std::nullopt}},
                     {{loop_of_samples(2000), loop_of_samples(3550)}}};
  account_for_difference(inspected, 2);

  std::vector<double> changes;
  std::array<double, 2> totals{};
  for (const TimePart& part : inspected.parts) {
    if (part.differs) changes.push_back(part.difference_ns());
    for (const int side : {0, 1}) totals[side] += part.ns[side];
  }
  CHECK(totals == std::array{100'000.0, 130'000.0});
  CHECK(changes == std::vector{15'500.0, 10'000.0, 4000.0});
  CHECK(inspected.pairs.size() == 2);
  CHECK(inspected.pairs.at(inspected.parts[0].pair.value()).time_ns(0) == 20'000);
  CHECK(inspected.parts[2].name == "library: scanf");
}

}  // namespace pond::test
