// A default whose fast method has limits is right past them too.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

Json accepted_case(const std::string& source, const std::string& name) {
  INFO(source, " on ", name);
  Json result =
      Playground().pond_json({"judge", source, "--case", name, "--runs", "1"})["cases"].items().at(0);
  CHECK(result["verdict"].text() == "Accepted");
  return result;
}

TEST_CASE("1002 is exact for large coefficients and for long polynomials" *
          doctest::skip(!missing_features({"avx2", "fma"}).empty())) {
  for (const char* name : {"bytes", "words", "large_last", "long"}) accepted_case("1002", name);
  for (const char* name : {"bytes", "words"}) accepted_case("1002/portable", name);
}

TEST_CASE("the tensor operators take infinite pixels, long sides and many axes" *
          doctest::skip(!missing_features({"avx2", "fma"}).empty())) {
  accepted_case("grid_sample", "not_finite");
  CHECK(accepted_case("grid_sample", "long_side")["max_abs_error"].number() < 1e-6);  // its tolerance is wide
  accepted_case("broadcast_to", "twelve");
}

}  // namespace
}  // namespace pond::test
