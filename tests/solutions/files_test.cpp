// The files that the bundled variants become.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

TEST_CASE("the judge's compiler gives every variant the same machine code with and without --minify" *
          doctest::skip(!missing_features({"avx2", "fma"}).empty())) {
  const Playground playground;
  for (const Json& problem : playground.pond_json({"problems"}).items()) {
    for (const Json& variant : problem["variants"].items()) {
      const std::string id = *problem["id"].text(), source = id + "/" + *variant["name"].text();
      INFO(source);
      REQUIRE(playground.pond({"gen", source, "--minify", "-o", "small.cpp"}).code == 0);
      const Reply diff =
          playground.pond({"diff", source, "small.cpp", "-p", id, "--profile", "duck", "--json"});
      CHECK_MESSAGE(diff.json()["same_machine_code"].boolean() == true, diff.err);
      CHECK(diff.json()["code_hunks"].integer() == 0);
    }
  }
}

// It stands in wherever the judges' compilers are not installed, and its headers include each other
// differently.
TEST_CASE("the system's compiler takes every variant" *
          doctest::skip(!missing_features({"avx2", "fma"}).empty())) {
  const Playground playground;
  for (const Json& problem : playground.pond_json({"problems"}).items()) {
    for (const Json& variant : problem["variants"].items()) {
      const std::string source = *problem["id"].text() + "/" + *variant["name"].text();
      REQUIRE(playground.pond({"gen", source, "-o", "file.cpp"}).code == 0);
      const Reply checked = playground.run({"g++", "-std=c++17", "-O2", "-fsyntax-only", "file.cpp"});
      CHECK_MESSAGE(checked.code == 0, source, ": ", checked.err);
    }
  }
}

TEST_CASE("mmmf4k's file fits the judge with its comments, and leaves room for references") {
  constexpr std::size_t source_limit = 102400, references = 16000;
  const Reply file = Playground().pond({"gen", "mmmf4k"});
  CHECK_CONTAINS(file.out, "// Strassen modulo 2^16, with Pan's aggregation");
  CHECK(file.out.size() < source_limit - references);
}

}  // namespace
}  // namespace pond::test
