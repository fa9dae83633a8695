#include "inspect/throughput.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

// Line 3 is a chain of multiplications, and line 5 walks 1 MB: past the judge's L2, and within its L3.
const std::string two_loops = Arena::twice("chain(a[0]); walk();", R"(volatile char lines[1 << 20];
__attribute__((noipa)) int chain(unsigned x) {
  for (int i = 0; i < 20000000; ++i) x = x * x + 1;
  return x; }
__attribute__((noipa)) int walk() { for (int i = 0; i < 10 << 20; i += 64) lines[i & 0xFFFFF] = 1; return 0; })");

TEST_CASE("inspect finds the hot loop, its line and its model" * doctest::skip(!find_llvm_mca())) {
  const Arena arena;
  arena.write("k.cpp", two_loops);
  const Json loop =
      arena.pond_json({"inspect", "k.cpp", "-p", "twice", "--budget", "1ms"})["loops"].items().at(0);
  CHECK_CONTAINS(*loop["function"].text(), "chain");
  CHECK(loop["line"].integer() == 3);
  CHECK(loop["spills"].integer() == 0);
  CHECK(loop["model"]["cpu"].text() == "skylake");
  CHECK(*loop["model"]["cycles"].number() == doctest::Approx(4).epsilon(0.05));  // the latencies, 3 and 1
  CHECK_CONTAINS(arena.pond({"inspect", "k.cpp", "-p", "twice", "--budget", "1ms"}).out, "x = x * x + 1");
}

TEST_CASE("inspect of two sources ends with where the difference went, and pairs their loops") {
  const Arena arena;
  std::vector<std::string> arguments{"inspect",
                                     test_file("cases/inspect/good.cpp"),
                                     test_file("cases/inspect/planted.cpp"),
                                     "-p",
                                     "ok",
                                     "--profile",
                                     "yosupo",
                                     "--budget",
                                     "1ms",
                                     "--loops",
                                     "1"};
  const Reply reply = arena.pond(arguments);
  CHECK(reply.code == 0);
  CHECK_CONTAINS(reply.out, "\nWhere the difference went\nA takes ");
  const Json report = arena.pond_json(arguments);
  CHECK(*report["ratio"].number() > 0);
  REQUIRE(report["loops"].items().size() == 1);
  const Json pair = report["loops"].items()[0];
  CHECK(pair["a"]["function"].text() == pair["b"]["function"].text());
  double parts_ns = 0;
  for (const Json& part : report["parts"].items()) parts_ns += *part["b_ns"].number();
  CHECK(parts_ns == doctest::Approx(*report["b"]["time_ns"].number()).epsilon(0.001));
}

TEST_CASE("--cache counts misses in the judge's caches" * doctest::skip(!find_program("valgrind"))) {
  const Arena arena;
  arena.write("k.cpp", two_loops);
  const Json report = arena.pond_json({"inspect", "k.cpp", "-p", "twice", "--cache", "--budget", "1ms"});
  REQUIRE_MESSAGE(!report["cache"].is_null(), report["skipped"].dump());
  const Json worst = report["cache"]["places"].items().at(0);
  CHECK(worst["line"].integer() == 5);
  const auto misses = worst["misses"].items();
  constexpr double lines = (1 << 20) / 64.0;
  CHECK(*misses.at(0).number() == doctest::Approx(10 * lines).epsilon(0.01));
  CHECK(*misses.at(1).number() == doctest::Approx(10 * lines).epsilon(0.01));
  CHECK(*misses.at(2).number() <= 1.01 * lines);
}

}  // namespace
}  // namespace pond::test
