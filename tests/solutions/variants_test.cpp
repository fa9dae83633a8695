// Every bundled problem accepts its own variants and catches a wrong solution.
#include <fmt/format.h>

#include "formats/problem_folder.hpp"
#include "judge_sim/run/machine.hpp"
#include "model/problem.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

struct BundledProblem {
  std::string id;
  std::vector<std::string> cases;  // "": all that are judged. The first catches the wrong solution
  std::string wrong_solution;
};

const BundledProblem bundled_problems[] = {
    {"mmmf4k", {"n512"}, "void matrix_multiply(int, const float*, const float*, float*) {}"},
    {"mmmd1k",
     {"n101", "n320"},
     R"(void matrix_multiply(int n, const double* a, const double* b, double* c) {  // in floats
       for (int i = 0; i < n * n; ++i) for (int k = 0; k < n; ++k) c[i] += float(a[i / n * n + k]) * b[k * n + i % n]; })"},
    {"1001",
     {"random", "medium", "few_top_bytes", "few_second_bytes", "few_third_bytes"},
     "#include <algorithm>\nvoid sort(unsigned* a, int n) { std::sort((int*)a, (int*)a + n); }"},
    {"1001a",
     {"", "random", "uneven", "three"},
     "#include <algorithm>\nvoid sort(unsigned* a, int n) { std::fill(a, a + n, a[0]); }"},
    {"1002",
     {"small", "lopsided", "constants", "nines"},
     R"(void poly_multiply(unsigned* a, int n, unsigned* b, int m, unsigned* c) {  // n + 1 of them
       for (int i = 0; i < n - 1; ++i) for (int j = 0; j <= m; ++j) c[i + j] += a[i] * b[j]; })"},
    {"grid_sample",
     {"five", ""},
     R"(#include "grid_sample/definition.hpp"
     void grid_sample(int n, int c, int h, int w, int ho, int wo, int padding, int, const float* x, const float* grid, float* y) {
       Sampling{n, c, h, w, ho, wo, padding, false}.run(x, grid, y); })"},
    {"pad2d",
     {"symmetric", ""},
     R"(#include "pad2d/padding.hpp"
     void pad2d(int planes, int h, int w, int top, int bottom, int left, int right, int, float value, const float* x, float* y) {
       const Padding p{planes, h, w, top, bottom, left, right, reflect, value};
       p.for_each_row(x, y, [&](const float* from, float* to) { p.pad_columns(from, to, 0, p.columns()); }); })"},
    {"pad2d_grad",
     {"edge", ""},
     R"(#include "pad2d/padding.hpp"
     void pad2d_grad(int planes, int h, int w, int top, int bottom, int left, int right, int mode, const float* g, float* dx) {
       const Padding p{planes, h, w, top, bottom, left, right, mode, 0};  // crops, and drops the margins
       for (int i = 0; i < planes * h * w; ++i) dx[i] = g[(i / (h * w) * p.rows() + i / w % h + top) * p.columns() + i % w + left]; })"},
    {"broadcast_to",
     {"ragged", ""},
     R"(#include "broadcast_to/axes.hpp"
     void broadcast_to(int from_rank, const int* from, int rank, const int* to, const float* x, float* y) {  // tiles
       const Axes axes(from_rank, from, rank, to); for (long i = 0; i < axes.to_elements; ++i) y[i] = x[i % axes.from_elements]; })"},
    {"truncate_div",
     {"int_edges", ""},
     R"(void truncate_div(int, long count, const void* a, long, const void* b, void* y) {  // in floats
       for (long i = 0; i < count; ++i) ((int*)y)[i] = ((int*)b)[i] ? float(((int*)a)[i]) / ((int*)b)[i] : 0; })"},
    {"transpose",
     {"gaps", ""},
     R"(void transpose(int rows, int columns, const float* a, int lda, float* b, int ldb) {  // clears the gaps
       for (int j = 0; j < columns; ++j) for (int i = 0; i < (j + 1 < columns ? ldb : rows); ++i)
         b[j * ldb + i] = i < rows ? a[i * lda + j] : 0; })"},
    {"convolution_mod",
     {"small"},
     R"(#include <cstdio>
     unsigned a[999], c[999], b; int n, m;  // its products overflow
     int main() { scanf("%d%d", &n, &m); for (int i = 0; i < n; ++i) scanf("%u", a + i);
       for (int j = 0; j < m; ++j) { scanf("%u", &b); for (int i = 0; i < n; ++i) c[i + j] += a[i] * b; }
       for (int i = 0; i < n + m - 1; ++i) printf("%u ", c[i] % 998244353); })"},
    {"matrix_product",
     {"small"},
     R"(#include <cstdio>
     unsigned long a[9999], c[9999], b; int n, m, k;  // its sums overflow
     int main() { scanf("%d%d%d", &n, &m, &k); for (int i = 0; i < n * m; ++i) scanf("%lu", a + i);
       for (int j = 0; j < m * k; ++j) { scanf("%lu", &b); for (int i = 0; i < n; ++i) c[i * k + j % k] += a[i * m + j / k] * b; }
       for (int i = 0; i < n * k; ++i) printf("%lu ", c[i] % 998244353); })"},
    {"many_aplusb",
     {"small"},
     R"(#include <cstdio>
     int main() { double a, b; scanf("%*d"); while (scanf("%lf%lf", &a, &b) == 2) printf("%.0f\n", a + b); })"},
    {"staticrmq",
     {"small"},
     R"(#include <algorithm>
     #include <cstdio>
     int a[9999], n, l, r;  // its ranges include their ends
     int main() { scanf("%d%*d", &n); for (int i = 0; i < n; ++i) scanf("%d", a + i);
       while (scanf("%d%d", &l, &r) == 2) printf("%d\n", *std::min_element(a + l, a + r + 1)); })"},
    {"point_add_range_sum",
     {"small"},
     R"(#include <cstdio>
     unsigned a[9999], n, kind, x, y, sum;  // its sums overflow
     int main() { scanf("%u%*u", &n); for (unsigned i = 0; i < n; ++i) scanf("%u", a + i);
       while (scanf("%u%u%u", &kind, &x, &y) == 3) {
         if (kind == 0) { a[x] += y; continue; }
         for (sum = 0; x < y; ++x) sum += a[x];
         printf("%u\n", sum); } })"},
    {"lca",
     {"small"},
     R"(#include <cstdio>
     int p[9999], n, u, v;  // both climb at once
     int main() { scanf("%d%*d", &n); for (int i = 1; i < n; ++i) scanf("%d", p + i);
       while (scanf("%d%d", &u, &v) == 2) { while (u != v) u = p[u], v = p[v]; printf("%d\n", u); } })"},
    {"associative_array",
     {"small"},
     R"(#include <cstdio>
     long a[1024], kind, key;  // its keys collide
     int main() { scanf("%*d");
       while (scanf("%ld%ld", &kind, &key) == 2) kind ? printf("%ld\n", a[key % 1024]) : scanf("%ld", a + key % 1024); })"},
};

std::vector<Variant> variants_of(const std::string& id) {
  return load_problem(test_file("../solutions") / id).variants;
}

TEST_CASE("every variant is accepted, and a wrong solution is not") {
  const Playground playground;
  CHECK(playground.pond_json({"problems"}).items().size() == std::size(bundled_problems));
  for (const auto& [id, cases, wrong_solution] : bundled_problems) {
    for (const Variant& variant : variants_of(id)) {
      for (const std::string& name : cases) {
        const JudgeReply judged = judge_with(playground, {id + "/" + variant.name, "--case", name});
        INFO(fmt::format("{}/{} on '{}': {}", id, variant.name, name, judged.message));
        if (missing_features(variant.needs).empty()) {
          CHECK(judged.verdict == "Accepted");
        } else {
          CHECK(judged.message.starts_with("skipped"));
          MESSAGE(judged.message);
        }
      }
    }
    playground.write("wrong.cpp", wrong_solution);
    const JudgeReply wrong = judge_with(playground, {"wrong.cpp", "-p", id, "--case", cases[0]});
    CHECK_MESSAGE(wrong.verdict == "Wrong Answer", id, ": ", wrong.message);
  }
}

}  // namespace
}  // namespace pond::test
