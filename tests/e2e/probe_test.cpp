#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

// What the probe prints when it is compiled alone, as on the custom-test page.
std::string run_probe(const Arena& arena, const std::string& code, const std::string& seed = "1") {
  arena.write("k.cpp", code);
  const Reply made = arena.pond({"probe", "k.cpp", "-p", "twice", "--seed", seed, "--budget", "20ms"});
  REQUIRE_MESSAGE(made.code == 0, made.err);
  const Playground elsewhere;
  elsewhere.write("probe.cpp", made.out);
  const Reply compiled = elsewhere.run({"g++", "-std=c++17", "probe.cpp", "-o", "probe"});
  REQUIRE_MESSAGE(compiled.code == 0, compiled.err);
  return elsewhere.run({elsewhere / "probe"}).out;
}

TEST_CASE("a probe runs alone, and its checksum follows the output") {
  const Arena arena;
  const auto checksum = [](const std::string& line) { return line.substr(line.find("checksum")); };
  const std::string plain = run_probe(arena, Arena::twice(""));
  CHECK_CONTAINS(plain, " ms, median ");
  const std::string with_main = Arena::twice("", "#define double float\nint main() { return 1; }");
  CHECK(checksum(run_probe(arena, with_main)) == checksum(plain));
  CHECK(checksum(run_probe(arena, Arena::twice("--n;"))) != checksum(plain));
  CHECK(checksum(run_probe(arena, Arena::twice(""), "2")) != checksum(plain));
}

TEST_CASE("a probe has its knobs set, and a header that the driver shares appears once") {
  const Arena arena;
  const Reply reply = arena.pond({"probe", "grid_sample/portable", "--case", "five"});
  REQUIRE_MESSAGE(reply.code == 0, reply.err);
  CHECK(reply.out.find("struct Sampling") == reply.out.rfind("struct Sampling"));
  arena.write("k.cpp", Arena::twice("", "namespace knob { constexpr int depth = 1; }"));
  REQUIRE(arena.pond({"import", "k.cpp", "-p", "twice"}).code == 0);
  for (const char* source : {"k.cpp:depth=7", "@1:depth=7"})
    CHECK_CONTAINS(arena.pond({"probe", source, "-p", "twice"}).out, "constexpr int depth = 7;");
}

TEST_CASE("a probe needs a driver, and a source that compiles beside it") {
  const Arena arena;
  arena.write("k.cpp", Arena::twice("", "struct Driver {};"));
  for (const auto& [problem, cause] : {std::pair("twice", "Driver"), std::pair("ok", "with a driver")}) {
    const Reply reply = arena.pond({"probe", "k.cpp", "-p", problem});
    CHECK(reply.code == 2);
    CHECK_CONTAINS(reply.err, cause);
  }
}

}  // namespace
}  // namespace pond::test
