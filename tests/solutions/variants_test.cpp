// Every bundled problem accepts its own variants and catches a wrong solution.
#include <fmt/core.h>

#include "judge_sim/machine.hpp"
#include "model/problem.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

struct BundledProblem {
  std::string id;
  std::string quick_case;  // empty: all that are judged
  std::string wrong_solution;
};

const BundledProblem bundled_problems[] = {
    {"mmmf4k", "n512", "void matrix_multiply(int, const float*, const float*, float*) {}"},
    {"mmmd1k", "n101",
     R"(void matrix_multiply(int n, const double* a, const double* b, double* c) {  // in floats
       for (int i = 0; i < n * n; ++i) for (int k = 0; k < n; ++k) c[i] += float(a[i / n * n + k]) * b[k * n + i % n]; })"},
    {"1001", "random",
     "#include <algorithm>\nvoid sort(unsigned* a, int n) { std::sort((int*)a, (int*)a + n); }"},
    {"1001a", "", "#include <algorithm>\nvoid sort(unsigned* a, int n) { std::fill(a, a + n, a[0]); }"},
    {"1002", "small",
     R"(void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c) {  // n + 1 of them
       for (int i = 0; i < n - 1; ++i) for (int j = 0; j <= m; ++j) c[i + j] += a[i] * b[j]; })"},
};

}  // namespace

TEST_CASE("every variant is accepted, and a wrong solution is not") {
  const Playground playground;
  CHECK(playground.pond_json({"problems"}).items().size() == std::size(bundled_problems));
  for (const auto& [id, quick_case, wrong_solution] : bundled_problems) {
    for (const Variant& variant : load_problem(test_file("../solutions") / id).variants) {
      const Judged judged = judge_with(playground, {id + "/" + variant.name, "--case", quick_case});
      INFO(fmt::format("{}/{}: {}", id, variant.name, judged.message));
      if (missing_features(variant.needs).empty()) {
        CHECK(judged.verdict == "Accepted");
      } else {
        CHECK(judged.message.starts_with("skipped"));
        MESSAGE(judged.message);
      }
    }
    playground.write("wrong.cpp", wrong_solution);
    CHECK(judge_with(playground, {"wrong.cpp", "-p", id, "--case", quick_case}).verdict == "Wrong Answer");
  }
}

}  // namespace pond::test
