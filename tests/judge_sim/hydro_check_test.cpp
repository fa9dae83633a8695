// Hydro's ways of checking an output. Checkers are scripts here, so that nothing need be compiled.
#include "judge_sim/check/hydro_check.hpp"

#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/stock_checkers.hpp"
#include "judge_sim/check/test_data.hpp"
#include "tests/helpers/scoring.hpp"

namespace pond::test {
namespace {

const Case case_of_ten_points{.name = "1", .points = 10};

std::string hydro_outcome(const Check& check) {
  return fmt::format("{} {}", to_string(check.verdict),
                     check.points.value_or(check.verdict == Verdict::accepted ? 10 : 0));
}

// The input is "in", the output "out" and the answer "ans". limit.txt holds 4.
std::string hydro_outcome_by(const std::string& type, const std::string& script) {
  const Playground playground;
  const Problem problem = load_problem(
      write_files(playground, "testdata",
                  {{"config.yaml",
                    "checker: check.sh\njudge_extra_files: [limit.txt]\ncases: [{}]\nchecker_type: " + type},
                   {"check.sh", script},
                   {"limit.txt", "4"}}));
  CHECK(load_test(problem, problem.cases.at(0)).input.bytes().empty());
  return hydro_outcome(Checker(problem).check(case_of_ten_points, TestText("in"), "out", TestText("ans")));
}

}  // namespace

TEST_CASE("Hydro reads a verdict and a score from testlib's words") {
  const std::pair<const char*, const char*> examples[] = {{"ok fine", "Accepted 10"},
                                                          {"okay", "Wrong Answer 0"},
                                                          {"", "Wrong Answer 0"},
                                                          {"points 0.55 near", "Wrong Answer 5"},
                                                          {"points 55 near", "Wrong Answer 5"},
                                                          {"points 100 all", "Accepted 10"},
                                                          {"partially correct (100) all", "Wrong Answer 10"},
                                                          {"partially correct (", "Wrong Answer 0"},
                                                          {"wrong answer score(3) near", "Wrong Answer 3"},
                                                          {"wrong answer status(1) score(7)", "Accepted 7"},
                                                          {"wrong answer status(3)", "Time Limit Exceeded 0"},
                                                          {"wrong answer status(99)", "Wrong Answer 0"},
                                                          {"ok score(3)", "Accepted 10"},
                                                          {"ok \nscore(3)", "Accepted 3"}};
  for (const auto& [words, outcome] : examples) {
    INFO(std::string(words));
    CHECK(hydro_outcome(read_hydro_words("checker", words, case_of_ten_points)) == outcome);
  }
}

TEST_CASE("each of Hydro's checker types is called and understood in its own way") {
  const std::tuple<const char*, const char*, const char*> examples[] = {
      {"testlib", "echo 'wrong answer no' >&2", "Wrong Answer 0"},
      {"testlib", "[ $(cat $1 $2 $3 limit.txt) = inoutans4 ] && echo 'ok yes' >&2; seq 999 >&2; exit 1",
       "Accepted 10"},
      {"hustoj", "[ $(cat $1 $2 $3) = inansout ]", "Accepted 10"},
      {"hustoj", "exit 1", "Wrong Answer 0"},
      {"qduoj", "[ $(cat $@) = inout ]", "Accepted 10"},
      {"lemon", "[ $(cat $1 $2 $3) = inoutans ] && echo $4 > $5", "Accepted 10"},
      {"lemon", "echo 4.9 > $5", "Wrong Answer 4"},
      {"syzoj", "[ $(cat input user_out answer) = inoutans ] && echo 100", "Accepted 10"},
      {"syzoj", "echo 59", "Wrong Answer 5"},
      {"kattis", "[ $(cat $1 $2 -) = inansout ] && echo 1 > $3/score.txt && exit 42", "Accepted 10"},
      {"kattis", "echo 6 > $3/score.txt; exit 43", "Wrong Answer 6"}};
  for (const auto& [type, script, outcome] : examples) {
    INFO(std::string(script));
    CHECK(hydro_outcome_by(type, script) == outcome);
  }
  for (const char* type : {"testlib", "lemon", "syzoj", "kattis"})
    CHECK_CONTAINS(error_of([&] { hydro_outcome_by(type, "exit 1"); }), "check.sh failed");
}

TEST_CASE("testlib's stock checkers take what they would, and no more") {
  struct Example {
    const char* checker;
    const char* answer;
    const char* right;
    const char* wrong;
  };
  const Example examples[] = {
      {"acmp", "1000", "1000.000001", "1000.00001"},
      {"rcmp", "1 ignored", "1.0", "1 ignored"},
      {"dcmp", "1000", "1.0000009e3", "1000.002"},
      {"rcmp4", "1 2", "1.00009 +2", "1 2 3"},
      {"rcmp6", "16", "16.", "0x10"},
      {"rcmp9", "0", "1e-9", "2e-9"},
      {"rncmp", "1000 1", "1000.00001 1", "1000.0001 1"},
      {"icmp", "5", " 5\n", "05"},
      {"hcmp", "-123456789012345678901", "-123456789012345678901\n", "-123456789012345678900"},
      {"ncmp", "1 0", "1\n0", "1 -0"},
      {"uncmp", "1 2 2", "2 1 2", "2 1 1"},
      {"wcmp", "a b", "a\nb", "A b"},
      {"yesno", "YES", "yEs", "yes yes"},
      {"nyesno", "YES NO", "yes no", "yes"},
      {"lcmp", "a b\nc\n", " a  b\r\nc\n\n", "a\nb c\n"},
      {"fcmp", "a b\n", "a b\n \n", "a b \n"},
      {"caseicmp", "Case 1: 5", "Case 1:\n5", "case 1: 5"},
      {"casencmp", "Case 1: 5 6", "Case  1: 5 6", "Case 1: 5"},
      {"casewcmp", "Case 1: a", "Case 1: a\n", "Case 2: a"},
      {"pointscmp", "3", "4", "3.5"}};
  const auto verdict = [](const char* checker, const char* output, const char* answer) {
    return check_by_stock({.token_rule = TokenRule{.stock_checker = checker}}, output, answer).verdict;
  };
  for (const auto& [checker, answer, right, wrong] : examples) {
    INFO(std::string(checker));
    CHECK(verdict(checker, right, answer) == Verdict::accepted);
    CHECK(verdict(checker, wrong, answer) == Verdict::wrong_answer);
    CHECK(verdict(checker, "", answer) == Verdict::wrong_answer);
  }
  CHECK(verdict("pointsinfo", "1", "1") == Verdict::wrong_answer);
  CHECK_CONTAINS(error_of([&] { verdict("ncmp", "a", "a"); }), "ncmp cannot read word 1");
}

}  // namespace pond::test
