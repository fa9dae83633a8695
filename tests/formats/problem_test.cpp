#include "model/problem.hpp"

#include "formats/problem_folder.hpp"
#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {
namespace {

std::string loading_error(const test::Playground& playground) {
  try {
    load_problem(playground.path());
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

TEST_CASE("a problem.toml reads the same as Windows saves it") {
  const test::Playground playground;
  playground.write("d.cpp", "");
  playground.write("k/a.cpp", "");
  playground.write(
      "Problem.TOML",
      "\xEF\xBB\xBF# 矩阵\r\n\r\nDriver = 'd.cpp'\r\nTIME_LIMIT = '300MS'\r\ntolerance = 2\r\n"
      "[[Cases]]\r\nname = 'c'\r\nrole = 'Untimed'\r\nparams = { n = 1_000, x = 0.5 }\r\n"
      "[variants.z]\r\nkernel = 'k\\a.cpp'\r\nknobs = { on = true }\r\nsweep = { rows = [2, 4] }\r\n"
      "[variants.a]\r\nkernel = 'k/a.cpp'\r\n");
  const Problem problem = load_problem(playground.path());
  CHECK(problem.limits.time_ns == 300'000'000);
  CHECK(problem.find_case("C").role == Case::Role::untimed);
  CHECK(problem.cases[0].tolerance == 2);
  CHECK(to_string(problem.cases[0].params) == "n=1000,x=0.5");
  CHECK(problem.default_variant == "z");
  CHECK(problem.find_variant("").knobs.at("on") == "true");
  CHECK(problem.find_variant("").sweep.at("rows").size() == 2);
}

TEST_CASE("a broken problem.toml is refused with its line") {
  const test::Playground playground;
  const std::pair<std::string, const char*> examples[] = {
      {"\ntitle = \n", "problem.toml:2: "},
      {"\n\ntime_limit = 2\n", "problem.toml:3: 'time_limit' must be a time with its unit"},
      {"seed = -1", "'seed' must be a whole number"},
      {"seed = '1'", "without quotes"},
      {"driver = 'gone.cpp'", "there is no file 'gone.cpp'"},
      {"[variants.a]\n", "needs a kernel"},
      {"[[cases]]\nname = 'a'\n", "only with a driver"},
      {"title = 'a'\nTitle = 'b'\n", "problem.toml:2: unknown key 'Title'"},
      {"a = " + std::string(5000, '['), "nested"},
  };
  for (const auto& [text, error] : examples) {
    playground.write("problem.toml", text);
    CHECK_CONTAINS(loading_error(playground), error);
  }
}

TEST_CASE("tests are found in every usual layout, in natural order") {
  const test::Playground playground;
  for (const char* name : {"10.in", "10.out", "2.IN", "2.Ans", "._2.in", "Tests/a.in", "Tests/a.out",
                           "Tests/a.ans", "in/b.in", "out/b.out"})
    playground.write(name, "");
  std::string found;
  for (const Case& test : load_problem(playground.path()).cases)
    found += test.name + ":" + test.answer.filename().string() + " ";
  CHECK(found == "2:2.Ans 10:10.out a:a.ans b:b.out ");
  playground.write("3.in", "");
  CHECK_CONTAINS(loading_error(playground), "3.in has no answer");
}

}  // namespace pond
