#include "tests/helpers/judging.hpp"
#include "workflow/measure/dispatch/shapes.hpp"

namespace pond::test {
namespace {

// One kernel that dawdles on one side of a length, for so long that no noise can hide it. The driver passes
// twice the case's `half`, so that only running a case shows its shape.
struct TwoShapes : Playground {
  TwoShapes() {
    write("count/driver.cpp", R"(#include <pond/driver.hpp>
POND_SOLUTION long count(int n, const char* unused);
struct Driver {
  int n = 2 * pond::param("half");
  pond::Output<long> counted{"counted", 1};
  void generate(pond::Random&) {}
  void call() { counted[0] = count(n, nullptr); }
  void reference() { counted[0] = n; }
};
POND_DRIVER(Driver)
)");
    write("count/idle.hpp",
          "#pragma once\nnamespace idle {\ninline volatile int steps;\nvoid dawdle();\n}\n");
    write("count/kernel.cpp", R"(#include "idle.hpp"
// This definition keeps the header from being shared.
void idle::dawdle() { while (steps < 30'000'000) steps = steps + 1; }
namespace knob {
constexpr bool likes_short = false;
constexpr int wrong_at = -1;
}
long count(int n, const char*) {
  if (n <= 1000 && knob::likes_short != (n < 100)) idle::dawdle();
  return n + (n == knob::wrong_at);
}
)");
  }

  void describe(const std::string& shape, const std::string& variants) const {
    write("count/problem.toml",
          "profile = 'local'\ndriver = 'driver.cpp'\ntime_limit = '30 s'\n" + shape + R"(
cases = [{ name = "short", params = { half = 5 } }, { name = "long", params = { half = 500 } },
         { name = "edge", role = "untimed", params = { half = 1001 } }]
[variants.plain]
kernel = "kernel.cpp"
)" + variants);
  }

  Reply dispatch(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"dispatch", "./count", "--budget", "20s", "--as-linked", "--json"});
    return pond(options);
  }
};

}  // namespace

TEST_CASE_FIXTURE(TwoShapes, "dispatch tunes each case, and saves one source that picks by the arguments") {
  describe("shape = ['n + 1']",
           "sweep = { likes_short = [false, true] }\n"
           "[variants.wrong]\nkernel = 'kernel.cpp'\nknobs = { wrong_at = 2002 }\n");
  const Reply reply = dispatch({"--save", "both"});
  REQUIRE_MESSAGE(reply.code == 0, reply.err);
  CHECK_CONTAINS(reply.err, "wrong is left out: Wrong Answer");
  const auto choices = reply.json()["choices"].items();
  REQUIRE(choices.size() == 2);
  CHECK(choices[0]["case"].text() == "short");
  CHECK(choices[0]["variant"].text() == "plain");
  CHECK(choices[0]["knobs"]["likes_short"].text() == "true");
  CHECK(choices[1]["knobs"].dump(-1) == "{}");
  CHECK(choices[1]["shape"].dump(-1) == "[1001]");
  CHECK(reply.json()["untuned"].items().size() == 2);
  CHECK(reply.json()["file"].text() == "count/kernels/both.cpp");
  CHECK_CONTAINS(
      read_file(*this / "count/kernels/both.cpp"),
      "long count(int n, const char* unused) {\n  if (n + 1 <= 128) {\n"
      "    return variant_plain_2::count(n, unused);\n  }\n  return variant_plain::count(n, unused);\n}\n");
  CHECK(pond_json({"show", "./count/both"})["parents"].items().size() == 2);
  CHECK(judge_with(*this, {"./count/both"}).json["node"].integer() == reply.json()["node"].integer());
}

TEST_CASE_FIXTURE(TwoShapes, "a dispatcher that fails on a shape that it was not tuned on is not saved") {
  // The long case shrinks to n = 46, where this variant takes over.
  describe("", "[variants.brief]\nkernel = 'kernel.cpp'\nknobs = { likes_short = true, wrong_at = 46 }\n");
  const Reply reply = dispatch({"--save", "both"});
  CHECK_MESSAGE(reply.code == 1, reply.err);
  CHECK(reply.json()["verdict"].text() == "Accepted");
  CHECK(reply.json()["untuned"].items().at(1)["verdict"].text() == "Wrong Answer");
  CHECK(read_file(*this / "count/problem.toml").find("both") == std::string::npos);
}

TEST_CASE_FIXTURE(TwoShapes, "dispatch refuses what cannot work before it measures") {
  describe("shape = ['length']", "");
  const Reply misspelt = dispatch();
  CHECK(misspelt.code == 2);
  CHECK_CONTAINS(misspelt.err, "`shape` in problem.toml");
  write("count-dispatch.cpp", "// mine\n");
  CHECK_CONTAINS(dispatch().err, "count-dispatch.cpp exists");
  CHECK(read_file(*this / "count-dispatch.cpp") == "// mine\n");
  CHECK_CONTAINS(dispatch({"--save", "plain"}).err, "exists already");
  CHECK_CONTAINS(Arena().pond({"dispatch", "./ok"}).err, "has no driver");
}

TEST_CASE("untuned shapes shrink sizes, and leave modes and fractions") {
  const auto cases = shrunk_cases(
      {{.name = "a", .params = {{"to", "64x1x900"}, {"left", "-64"}, {"mode", "4"}, {"gain", "0.125"}}},
       {.name = "b", .params = {{"n", "7"}}}});
  REQUIRE(cases.size() == 2);
  CHECK(to_string(cases[0].params) == "gain=0.125,left=-21,mode=4,to=21x1x301");
  CHECK(to_string(cases[1].params) == "gain=0.125,left=-9,mode=4,to=9x1x31");
}

}  // namespace pond::test
