// Making the tests that a Polygon package lacks. Its programs are scripts here.
#include "judge_sim/check/test_data.hpp"
#include "tests/helpers/scoring.hpp"

namespace pond::test {
namespace {

// "input>answer" for a test from each of: a file, a generator's stdout, and a file that a generator writes.
std::string polygon_tests_made(const std::string& judging, const std::string& assets,
                               const std::string& solution) {
  const Playground playground;
  const std::string xml = fmt::format(R"(<problem><judging {}><testset name="tests">
      <time-limit>1000</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test method="generated" cmd="gen &quot;2 0&quot; 9"/>
             <test method="generated" cmd="gen 0" from-file="7"/></tests></testset></judging>
    <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
    <assets>{}<solutions><solution tag="main"><source path="solutions/Main.java"/></solution>
      <solution tag="accepted"><source path="solutions/echo.py"/></solution></solutions></assets></problem>)",
                                      judging, assets);
  const Problem problem = load_problem(
      write_files(playground, "echo",
                  {{"problem.xml", xml},
                   {"tests/01", "1"},
                   {"files/gen.sh", R"(printf "$1"; printf 3 > 7)"},
                   {"files/talk.sh", R"(cat "$1"; echo; read reply; printf "got $reply" > "$2")"},
                   {"solutions/Main.java", ""},
                   {"solutions/echo.py", solution}}));
  std::string made;
  for (const Case& test : problem.cases) {
    const TestData data = load_test(problem, test);
    made += fmt::format("{}>{};", data.input.bytes(), data.answer.bytes());
  }
  return made;
}

}  // namespace

TEST_CASE("a Polygon package's missing tests are made by its generators and a right solution" *
          doctest::skip(!find_program("python3"))) {
  CHECK(polygon_tests_made("", "", "print(input(), end='!')") == "1>1!;2 0>2 0!;3>3!;");
  CHECK(polygon_tests_made(R"(input-file="a.in" output-file="a.out")", "",
                           "open('a.out', 'w').write(open('a.in').read())") == "1>1;2 0>2 0;3>3;");
  CHECK(
      polygon_tests_made(
          "",
          R"(<checker><source path="files/gen.sh"/></checker><interactor><source path="files/talk.sh"/></interactor>)",
          "print(input())") == "1>got 1;2 0>got 2 0;3>got 3;");
}

}  // namespace pond::test
