// The mmmf4k kernels on small cases, through `pond judge`.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

bool lacks_avx2() { return !missing_features({"avx2", "fma"}).empty(); }

// The result of one case.
Json judge_case(const std::string& variant, const std::string& name) {
  const Playground ground;
  return ground.pond_json({"judge", "mmmf4k/" + variant, "--case", name, "--runs", "1"})["cases"].items().at(
      0);
}

// Rounding to 32 levels leaves errors above 1 in these cases, and single precision below 0.01.
bool was_rounded(const Json& result) { return result["max_abs_error"].number() > 0.1; }

void check_exact(const std::string& variant, const std::string& name) {
  INFO(variant, " on ", name);
  const Json result = judge_case(variant, name);
  REQUIRE(result["verdict"].text() == "Accepted");
  CHECK_FALSE(was_rounded(result));
}

TEST_CASE("the portable product is right at any size") {
  for (const char* name : {"n1", "n333", "n512"}) check_exact("portable", name);
}

TEST_CASE("fp32 is right at any size" * doctest::skip(lacks_avx2())) {
  for (const char* name : {"n1", "n333", "n512"}) check_exact("fp32", name);
}

TEST_CASE("every micro-kernel gives the same rounded product" * doctest::skip(lacks_avx2())) {
  for (const std::string name : {"n512", "n1024"}) {
    const Json expected = judge_case("ring16", name);
    REQUIRE(expected["verdict"].text() == "Accepted");
    CHECK(was_rounded(expected));
    // With the audit off, no repair can hide a fault of aggregation.
    for (const std::string variant :
         {"widening", "paired", "paired_wide", "aggregated", "aggregated:audit=false",
          "aggregated:audit=false,pair_block=64,pair_rows=2,pair_delay=2,pair_held=2"}) {
      INFO(variant, " on ", name);
      CHECK(judge_case(variant, name)["output_sha256"].text() == expected["output_sha256"].text());
    }
  }
}

TEST_CASE("the default leaves other sizes and unsuitable inputs to fp32" * doctest::skip(lacks_avx2())) {
  for (const char* name : {"n1", "n333", "positive", "signs", "wide", "constant", "boundaries", "outlier",
                           "infinite", "loud_row", "transposed"}) {
    check_exact("aggregated", name);
  }
}

TEST_CASE("without the guard, inputs that round badly fail" * doctest::skip(lacks_avx2())) {
  CHECK(judge_case("ring16:guard=false", "boundaries")["verdict"].text() == "Wrong Answer");
}

TEST_CASE("the audit repairs planted overflows" * doctest::skip(lacks_avx2())) {
  const Json expected = judge_case("widening", "overflow");
  for (const std::string variant : {"ring16", "aggregated"}) {
    INFO(variant);
    const Json repaired = judge_case(variant, "overflow");
    REQUIRE(repaired["verdict"].text() == "Accepted");
    CHECK(was_rounded(repaired));  // so it did not fall back
    CHECK(repaired["output_sha256"].text() == expected["output_sha256"].text());

    const Json unrepaired = judge_case(variant + ":audit=false", "overflow");
    CHECK(unrepaired["verdict"].text() == "Wrong Answer");
    CHECK(unrepaired["over_tolerance"].integer() == 3);
  }
}

}  // namespace
}  // namespace pond::test
