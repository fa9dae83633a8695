#include "tests/helpers/tuning.hpp"

namespace pond::test {

TEST_CASE("compare says its result of B, and stores it with both nodes") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  const Json json =
      arena.pond_json({"compare", "k.cpp:delay=100", "k.cpp:delay=1", "-p", "twice", "--budget", "60s"});
  CHECK(json["result"].text() == "faster");
  CHECK(json["low"].number() <= json["ratio"].number());
  CHECK(json["ratio"].number() <= json["high"].number());
  CHECK(json["identical_output"].boolean() == true);
  for (const char* node : {"@1", "@2"}) CHECK_CONTAINS(arena.pond({"show", node, "--json"}).out, "faster");
}

TEST_CASE("a failed solution is never called faster") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  for (const auto& [a, b] : {std::pair("k.cpp", "k.cpp:delay=3"), std::pair("k.cpp:delay=3", "k.cpp"),
                             std::pair("k.cpp", "k.cpp:delay=4")}) {
    const Reply reply = arena.pond({"compare", a, b, "-p", "twice", "--json"});
    CHECK(reply.code == 1);
    CHECK(reply.json()["result"].text() == "inconclusive");
    CHECK(reply.json()["ratio"].is_null());
    CHECK(reply.json()["identical_output"].boolean() == false);
  }
  CHECK_CONTAINS(arena.pond({"compare", "k.cpp", "k.cpp:delay=3", "-p", "twice"}).out,
                 "differ in 1 of 1000 elements, by at most 1.");
}

TEST_CASE("outputs that both pass can still differ") {
  const SleepingArena arena;
  arena.write("ok/1.out", "1 2\n");
  arena.write("a.cpp", "#include <cstdio>\nint main() { puts(\"1 2\"); }\n");
  arena.write("b.cpp", "#include <cstdio>\nint main() { puts(\"1 2.25\"); }\n");
  const Json json =
      arena.pond_json({"compare", "a.cpp", "b.cpp", "-p", "ok", "--tolerance", "0.5", "--budget", "1ms"});
  CHECK(json["output"]["differing"].integer() == 1);
  CHECK(json["output"]["largest_difference"].number() == 0.25);
  CHECK(json["low"].is_null());
  CHECK(json["result"].text() == "inconclusive");
}

TEST_CASE("a budget too small for one round says what one costs, and claims nothing") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  const Reply reply =
      arena.pond({"compare", "k.cpp", "k.cpp:delay=1", "-p", "twice", "--budget", "1ms", "--json"});
  CHECK(reply.code == 0);
  CHECK_CONTAINS(reply.err, "one round takes about");
  CHECK(reply.json()["round_ns"].integer() > 20'000'000);
  CHECK(reply.json()["ratio"].is_null());
  CHECK(reply.json()["result"].text() == "inconclusive");
}

TEST_CASE("compare refuses sources of two problems") {
  const SleepingArena arena;
  const Reply reply = arena.pond({"compare", "1001", "1001a"});
  CHECK(reply.code == 2);
  CHECK_CONTAINS(reply.err, "is for the problem 1001, and");
}

TEST_CASE("compare follows the slowest of many cases, and keeps few of them open") {
  const SleepingArena arena;
  constexpr int tiny_cases = 24;
  for (int i = 0; i <= tiny_cases; ++i) {
    arena.write("many/" + std::to_string(i) + ".in", i == tiny_cases ? "L" : "");
    arena.write("many/" + std::to_string(i) + ".out", "");
  }
  arena.write("k.cpp", R"(#include <unistd.h>
#ifndef LARGE
#define LARGE 200
#endif
int main() { char c; if (read(0, &c, 1) == 1) usleep(1000 * LARGE); else if (LARGE < 200) usleep(1000); })");
  const Json json = arena
                        .run({"prlimit", "--nofile=64", pond_binary(), "compare", "k.cpp", "k.cpp:LARGE=60",
                              "-p", "many", "--profile", "local", "--budget", "15s", "--json"})
                        .json();
  CHECK(json["objective"].text() == "max");
  CHECK(json["ratio"].number() < 1);
  REQUIRE(json["cases"].items().size() == tiny_cases + 1);
  CHECK(json["cases"].items().back()["deciding"].boolean() == true);
  CHECK(arena.pond_json({"sql", "SELECT * FROM comparison_case"}).items().size() == tiny_cases + 1);
}

}  // namespace pond::test
