// The property tests of solutions/common/ are programs of their own, as its headers change the compiler's
// target.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

void check_program(const std::string& name) {
  const Playground playground;
  const Reply built =
      playground.run({"g++", "-std=c++17", "-O1", "-Wall", "-Wextra", "-Werror", "-I",
                      test_file("../solutions"), test_file("solutions/programs") / name, "-o", "check"});
  REQUIRE_MESSAGE(built.code == 0, built.err);
  const Reply checked = playground.run({playground / "check"});
  CHECK_MESSAGE(checked.out == "ok\n", checked.err);
}

TEST_CASE("fast I/O agrees with from_chars and to_chars on files, pipes and direct buffers" *
          doctest::skip(!missing_features({"avx2", "fma", "bmi2"}).empty())) {
  check_program("io.cpp");
}

TEST_CASE("modular convolutions and matrix products of any size agree with their definitions" *
          doctest::skip(!missing_features({"avx2", "fma", "bmi2"}).empty())) {
  check_program("modular.cpp");
}

TEST_CASE("each micro-kernel of the whole-program solutions agrees with its plain form" *
          doctest::skip(!missing_features({"avx2", "fma", "bmi2"}).empty())) {
  check_program("micro_kernels.cpp");
}

}  // namespace
}  // namespace pond::test
