// How Hydro finds a problem's cases, and scores them.
#include "model/stock_checkers.hpp"
#include "support/text.hpp"
#include "tests/helpers/scoring.hpp"

namespace pond::test {
namespace {

// `names` are those of empty files beside config.yaml.
Problem hydro_with(const std::string& config, std::string_view names = "1.in 1.out 2.in 2.out 3.in 3.out") {
  Files files{{"testdata/config.yaml", config}};
  for (const auto name : words_of(names)) files["testdata/" + std::string(name)] = "";
  return loaded(files);
}

// "group:input>answer", for each case.
std::string hydro_pairs(const Problem& problem) {
  std::vector<std::string> pairs;
  pairs.reserve(problem.cases.size());
  for (const Case& test : problem.cases)
    pairs.push_back(
        fmt::format("{}:{}>{}", test.group, test.input.filename().string(), test.answer.filename().string()));
  return join(pairs, " ");
}

}  // namespace

TEST_CASE("Hydro pairs files by its own rules") {
  const std::pair<const char*, const char*> examples[] = {
      {"1.in 1.ans 1.out", "1:1.in>1.out"},
      {"1.in 1.out 2.in sample.in sample.out", "1:1.in>1.out"},
      {"b2.in b2.ans a10.IN a10.OUT", "1:b2.in>b2.ans 1:a10.IN>a10.OUT"},
      {"input1.txt output1.txt 2.in.txt 2.ans.txt", "1:input1.txt>output1.txt 1:2.in.txt>2.ans.txt"},
      {"sum.in10 sum.ou10 sum.in9 sum.out9", "1:sum.in9>sum.out9 1:sum.in10>sum.ou10"},
      {"s10-1.in s10-1.out s02_1.in s02_1.out s-3.in s-3.out",
       "1:s-3.in>s-3.out 2:s02_1.in>s02_1.out 10:s10-1.in>s10-1.out"},
      {"和2-1.in 和2-1.out 和3.in 和3.out", "2:和2-1.in>和2-1.out"},
      {"01_small.in 01_small.ans", "1:01_small.in>01_small.ans"}};
  for (const auto& [names, pairs] : examples) CHECK(hydro_pairs(hydro_with("", names)) == pairs);
}

TEST_CASE("Hydro's cases replace its subtasks, which go by their ids") {
  const std::string subtasks =
      "subtasks: [{id: 7, cases: [{input: 1.in}]}, {id: 2, cases: [{output: 2.out}]}]\n";
  CHECK(hydro_pairs(hydro_with(subtasks)) == "2:>2.out 7:1.in>");
  CHECK(hydro_pairs(hydro_with(subtasks + "cases: [{input: 3.in, output: 3.out}]")) == "1:3.in>3.out");
}

TEST_CASE("Hydro's subtasks are scored in whole points, by their types") {
  const auto outcome = [](const std::string& type, const std::string& first, const Verdicts& verdicts) {
    return scored(
        hydro_with(fmt::format(
            "subtasks: [{{type: {}, cases: [{{input: 1.in, {}}}, {{input: 2.in}}, {{input: 3.in}}]}}]", type,
            first)),
        verdicts);
  };
  const Verdicts last_wrong{{"3", Verdict::wrong_answer}};
  CHECK(outcome("sum", "", last_wrong) == "Wrong Answer 66");
  CHECK(outcome("sum", "score: 40", last_wrong) == "Wrong Answer 70");
  CHECK(outcome("min", "", last_wrong) == "Wrong Answer 0");
  CHECK(outcome("max", "", last_wrong) == "Accepted 100, partial");
  CHECK(outcome("max", "", {{"1", Verdict::wrong_answer}}) == "Wrong Answer 100");
  const Verdicts two{{"1", Verdict::wrong_answer}, {"2", Verdict::memory_limit}};
  CHECK(outcome("sum", "", two) == "Memory Limit Exceeded 34");
  CHECK(outcome("min", "", two) == "Wrong Answer 0");
  const Problem chained = hydro_with(
      "subtasks: [{cases: [{input: 1.in}]}, {if: [1], cases: [{input: 2.in}]}, {if: [2], cases: [{input: "
      "3.in}]}]");
  CHECK(scored(chained, {{"1", Verdict::wrong_answer}}) == "Wrong Answer 0");
  CHECK(scored(chained, {{"2", Verdict::wrong_answer}}) == "Wrong Answer 33");
}

TEST_CASE("Hydro's limits have its own units, and may differ from case to case") {
  for (const char* time : {"500m", "500MS", "500", "0.5s", "500000u"})
    CHECK(hydro_with(fmt::format("time: {}", time)).limits.time_ns == 500'000'000);
  for (const char* memory : {"512m", "512MB", "512", "0.5g", "524000k"})
    CHECK(hydro_with(fmt::format("memory: {}", memory)).limits.memory_bytes == 512 << 20);
  const Problem problem =
      hydro_with("subtasks: [{time: 3s, cases: [{input: 1.in}, {input: 2.in, time: 2s, memory: 8m}]}]");
  CHECK(problem.limits == Limits{3'000'000'000, 256 << 20});
  CHECK(problem.limits_of(problem.cases.at(0)) == problem.limits);
  CHECK(problem.limits_of(problem.cases.at(1)) == Limits{2'000'000'000, 8 << 20});
}

TEST_CASE("Hydro's config.ini makes a subtask of each line") {
  const Problem problem = loaded({{"testdata/config.ini", "2\r\na|b|2|30|65536\r\nb|a|1|70\r\n"},
                                  {"testdata/a", ""},
                                  {"testdata/b", ""}});
  CHECK(hydro_pairs(problem) == "1:a>b 2:b>a");
  CHECK(problem.limits_of(problem.cases.at(0)) == Limits{2'000'000'000, 64 << 20});
  CHECK(scored(problem, {{"a", Verdict::wrong_answer}}) == "Wrong Answer 70");
}

TEST_CASE("Hydro supplies each of testlib's checkers by name") {
  CHECK(stock_checkers.size() == 21);
  for (const StockChecker& checker : stock_checkers)
    CHECK(hydro_with(fmt::format("checker_type: testlib\nchecker: {}", checker.name))
              .cases.at(0)
              .token_rule.value()
              .stock_checker == checker.name);
}

}  // namespace pond::test
