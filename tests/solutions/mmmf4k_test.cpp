// The mmmf4k kernels on small cases: their parts in programs/mmmf4k.cpp, and whole through `pond judge`.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

bool lacks_avx2() { return !missing_features({"avx2", "fma"}).empty(); }

// The result of one case. An empty variant is the default.
Json judge_case(const std::string& variant, const std::string& name) {
  const std::string source = variant.empty() ? "mmmf4k" : "mmmf4k/" + variant;
  return Playground().pond_json({"judge", source, "--case", name, "--runs", "1"})["cases"].items().at(0);
}

// Rounding leaves errors above 1 in these cases, and single precision below 0.01.
bool was_rounded(const Json& result) { return result["max_abs_error"].number() > 0.1; }

void check_exact(const std::string& variant, const std::string& name) {
  INFO(variant, " on ", name);
  const Json result = judge_case(variant, name);
  REQUIRE(result["verdict"].text() == "Accepted");
  CHECK_FALSE(was_rounded(result));
}

Json check_rounded(const std::string& variant, const std::string& name) {
  INFO(variant, " on ", name);
  Json result = judge_case(variant, name);
  REQUIRE(result["verdict"].text() == "Accepted");
  CHECK(was_rounded(result));  // so it did not fall back
  return result;
}

TEST_CASE("the portable product is right at any size") {
  for (const char* name : {"n1", "n333", "n512"}) check_exact("portable", name);
}

TEST_CASE("fp32 is right at any size" * doctest::skip(lacks_avx2())) {
  for (const char* name : {"n1", "n333", "n512"}) check_exact("fp32", name);
}

// It looks at the product before any repair, so that none can hide a fault of aggregation.
TEST_CASE("each micro-kernel, the aggregated product and each kind of repair agree with their definitions" *
          doctest::skip(lacks_avx2())) {
  const Playground playground;
  const Reply bundled = playground.pond({"gen", test_file("solutions/programs/mmmf4k.cpp"), "-I",
                                         test_file("../judge_sim/harness"), "-D", "levels=38",
                                         "--strip-comments", "-o", "check.cpp"});
  REQUIRE_MESSAGE(bundled.code == 0, bundled.err);
  const Reply built =
      playground.run({"g++", "-std=c++17", "-O1", "-Wall", "-Wextra", "-Werror", "check.cpp", "-o", "check"});
  REQUIRE_MESSAGE(built.code == 0, built.err);
  const Reply checked = playground.run({playground / "check"});
  CHECK_MESSAGE(checked.out == "ok\n", checked.err);
}

TEST_CASE("every variant with 32 levels gives the same rounded product" * doctest::skip(lacks_avx2())) {
  for (const std::string name : {"n512", "n1024"}) {
    const Json expected = check_rounded("ring16", name);
    for (const std::string variant : {"widening", "paired", "paired_wide", "aggregated"}) {
      INFO(variant, " on ", name);
      CHECK(judge_case(variant, name)["output_sha256"].text() == expected["output_sha256"].text());
    }
  }
}

TEST_CASE("the default's error is small enough to miss on fewer than one input in a million" *
          doctest::skip(lacks_avx2())) {
  constexpr double limit_at_4096 = 0.797;  // the error grows as the root of n
  CHECK(check_rounded("", "n1024")["rms_error"].number() <= limit_at_4096 / 2);
}

TEST_CASE("the default leaves other sizes and unsuitable inputs to fp32" * doctest::skip(lacks_avx2())) {
  for (const char* name : {"n1", "n333", "positive", "signs", "wide", "constant", "boundaries38", "outlier",
                           "infinite", "loud_row", "transposed"}) {
    check_exact("", name);
  }
  for (const char* name : {"boundaries", "transposed"})
    check_exact("aggregated", name);  // these depend on the levels
}

TEST_CASE("the audit repairs planted overflows" * doctest::skip(lacks_avx2())) {
  const Json expected = judge_case("widening", "overflow");
  for (const std::string variant : {"ring16", "aggregated"}) {
    CHECK(check_rounded(variant, "overflow")["output_sha256"].text() == expected["output_sha256"].text());
  }
  for (const char* name : {"wraps", "saturations"}) check_rounded("", name);
}

TEST_CASE("without the guard and the audit, bad rounding and overflows fail" * doctest::skip(lacks_avx2())) {
  const std::string unchecked = "ring16:guard=false,audit=false";
  CHECK(judge_case(unchecked, "boundaries")["verdict"].text() == "Wrong Answer");
  const Json unrepaired = judge_case(unchecked, "overflow");
  CHECK(unrepaired["verdict"].text() == "Wrong Answer");
  CHECK(unrepaired["over_tolerance"].integer() == 3);
}

}  // namespace
}  // namespace pond::test
