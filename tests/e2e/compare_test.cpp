#include "tests/helpers/tuning.hpp"

namespace pond::test {

TEST_CASE("compare says its result of B, and stores it with both nodes") {
  const Arena arena;
  arena.write("k.cpp", knobbed_kernel);
  const Json json =
      arena.pond_json({"compare", "k.cpp:delay=100", "k.cpp:delay=1", "-p", "twice", "--budget", "4s"});
  CHECK(json["result"].text() == "faster");
  CHECK(json["low"].number() <= json["ratio"].number());
  CHECK(json["ratio"].number() <= json["high"].number());
  CHECK(json["identical_output"].boolean() == true);
  for (const char* node : {"@1", "@2"}) CHECK_CONTAINS(arena.pond({"show", node, "--json"}).out, "faster");
}

TEST_CASE("a failed solution is never called faster") {
  const Arena arena;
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
  const Arena arena;
  arena.write("ok/1.out", "1 2\n");
  arena.write("a.cpp", "#include <cstdio>\nint main() { puts(\"1 2\"); }\n");
  arena.write("b.cpp", "#include <cstdio>\nint main() { puts(\"1 2.25\"); }\n");
  const Json json =
      arena.pond_json({"compare", "a.cpp", "b.cpp", "-p", "ok", "--tolerance", "0.5", "--budget", "1ms"});
  CHECK(json["output"]["differing"].integer() == 1);
  CHECK(json["output"]["largest_difference"].number() == 0.25);
  CHECK(json["low"].is_null());  // two pairs give no interval
  CHECK(json["result"].text() == "inconclusive");
}

}  // namespace pond::test
