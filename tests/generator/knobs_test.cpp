#include "generator/knobs.hpp"

#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

constexpr std::string_view knobbed = R"(#ifndef GUARD
#define GUARD 1
namespace knob {
// tile height
constexpr int rows = 4;
inline constexpr long a{2}, b = pick<1, 2>(3,
   4);  // 展开
constexpr int twice(int n) { const int local = 2; return local * n; }
static_assert(rows == 4, "rows = 4");
}
constexpr int outside = 1;
#if !defined(BLOCK)
#define BLOCK (1 << 6)  // bytes
#endif
#ifndef MAX
#define MAX(a, b) a
#endif
#endif
)";

TEST_CASE("knobs are constants in their namespace, and macros with a default") {
  std::string found;
  for (const auto& knob : generator::find_knobs(knobbed))
    found += fmt::format("{}={} [{}]; ", knob.name, knob.value, knob.comment);
  CHECK(found == "rows=4 [tile height]; a=2 []; b=pick<1, 2>(3, 4) [展开]; BLOCK=(1 << 6) [bytes]; ");
}

TEST_CASE("setting a knob edits its value alone, and moves no line") {
  const std::string text = generator::set_knobs(knobbed, {{"a", "7"}, {"b", "8"}, {"BLOCK", "32"}});
  CHECK_CONTAINS(text, "long a{7}, b = 8\n;  // 展开");
  CHECK_CONTAINS(text, "#define BLOCK 32  // bytes");
  CHECK(generator::set_knobs(knobbed, {{"rows", "4"}}) == knobbed);
}

TEST_CASE("a value cannot be more than a value") {
  for (const char* value :
       {"1; int x", "1 // no", "1 /*", "(1", "1)", "\"open", "1\n#error", "1\\", "1, x = 2"})
    CHECK_THROWS_AS(generator::set_knobs(knobbed, {{"rows", value}}), InputError);
  CHECK_THROWS_AS(generator::set_knobs(knobbed, {{"outside", "2"}}), InputError);
  CHECK_THROWS_AS(generator::set_knobs("#define N 2\n#ifndef N\n#define N 1\n#endif\n", {{"N", "3"}}),
                  InputError);
}

}  // namespace
}  // namespace pond::test
