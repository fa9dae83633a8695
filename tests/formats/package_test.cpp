// Reading packages. Nothing is compiled here.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "formats/archive.hpp"
#include "support/text.hpp"
#include "tests/helpers/scoring.hpp"

namespace pond::test {
namespace {

const Files kattis_package{
    {"problem.yaml",
     "name: Sum\nvalidator_flags: float_tolerance 1e-4\nlimits:\n  memory: 64\n  time_limit: 1.5\n"},
    {"data/sample/1.in", ""},
    {"data/sample/1.ans", ""},
    {"data/secret/big/deep/1.in", ""},
    {"data/secret/big/deep/1.ans", ""},
    {"data/secret/big/testdata.yaml", "output_validator_flags: case_sensitive\n"}};

const Files polygon_package{{"problem.xml", R"(<?xml version="1.0" encoding="utf-8"?>
<problem>
  <names><name language="english" value="Sum"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>67108864</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test method="generated" cmd="gen 1"/></tests>
    </testset>
  </judging>
  <assets><checker type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker></assets>
</problem>
)"},
                            {"files/check.cpp", ""},
                            {"tests/01", ""},
                            {"tests/01.a", ""},
                            {"tests/02", ""},
                            {"tests/02.a", ""}};

const Files hydro_package{{"problem.yaml", "title: Sum\n"},
                          {"testdata/config.yaml",
                           "time: 1500ms\nmemory: 64m\nsubtasks:\n"
                           "  - score: 30\n    cases:\n      - input: 1.in\n        output: 1.out\n"
                           "  - if: [1]\n    cases:\n      - input: 2.in\n        output: 2.out\n"},
                          {"testdata/1.in", ""},
                          {"testdata/1.out", ""},
                          {"testdata/2.in", ""},
                          {"testdata/2.out", ""}};

// All that a verdict depends on, in a line.
std::string gist_of(const Problem& problem) {
  std::string gist = fmt::format("{} {} {}ms {}MB", problem.format, problem.title,
                                 problem.limits.time_ns / 1'000'000, problem.limits.memory_bytes >> 20);
  if (problem.checker) gist += " " + problem.checker->path.filename().string();
  for (const Case& test : problem.cases) {
    gist += fmt::format(" | {} {}", test.name, test.answer.filename().string());
    if (const auto& rule = test.token_rule)
      gist += fmt::format(" {} {}", rule->case_sensitive, rule->absolute_tolerance.value_or(0));
  }
  return gist;
}

std::string as_utf16(std::string_view ascii) {
  std::string wide = "\xFF\xFE";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

}  // namespace

TEST_CASE("each format gives its limits, tests and checker, however an editor saved its file") {
  const std::tuple<Files, std::string, std::string> examples[] = {
      {kattis_package, "problem.yaml",
       "Kattis Sum 1500ms 64MB | sample/1 1.ans false 0.0001 | secret/big/deep/1 1.ans true 0.0001"},
      {polygon_package, "problem.xml", "Polygon Sum 1500ms 64MB check.cpp | 01 01.a | 02 02.a"},
      {hydro_package, "testdata/config.yaml", "Hydro Sum 1500ms 64MB | 1 1.out | 2 2.out"}};
  for (const auto& [files, name, gist] : examples) {
    const std::string text = files.at(name);
    const std::string comment = name.ends_with(".xml") ? "<!-- 求和 -->\n" : "# 求和\n";
    const std::string windows = with_replaced(text, "\n", "\r\n");
    for (const std::string& saved :
         {text, windows, "\xEF\xBB\xBF" + windows, join({text, comment}, "\n\n"), "\r\n" + text,
          std::string(trim(text)), with_replaced(text, "\n", " \n"), with_replaced(text, "\n", "\r"),
          as_utf16(with_replaced(windows, "utf-8", "utf-16")), as_utf16(windows)}) {
      INFO(saved);
      CHECK(gist_of(loaded(changed(files, {{name, saved}}))) == gist);
    }
  }
}

TEST_CASE("what would change a verdict, and pond cannot do, is refused by name") {
  const std::string xml = polygon_package.at("problem.xml");
  const std::tuple<Files, Files, const char*> examples[] = {
      {kattis_package,
       {{"problem.yaml", "\ntype: multi-pass\n"}},
       "problem.yaml:2: 'type' asks for a multi-pass"},
      {kattis_package, {{"problem.yaml", "allow_file_writing: true\n"}}, "'allow_file_writing'"},
      {kattis_package, {{"problem.yaml", "validator_flags: fuzzy\n"}}, "no flag 'fuzzy'"},
      {kattis_package, {{"problem.yaml", "validation: custom\n"}}, "lacks its output_validator"},
      {kattis_package, {{"problem.yaml", "limits: [1\n"}}, "the file must be YAML"},
      {kattis_package, {{"problem.yaml", "name: Sum\nlimits:\n\tmemory: 64\n"}}, "a tab cannot indent"},
      {kattis_package, {{"data/sample/1.yaml", "args: [x]\n"}}, "'args'"},
      {kattis_package, {{"data/secret/testdata.yaml", "grading: custom\n"}}, "lacks its graders/"},
      {kattis_package, {{"include/cpp/words.txt", ""}}, "include/cpp/words.txt"},
      {kattis_package,
       {{"data/secret/test_group.yaml", "static_validation_score: 5\n"}},
       "'static_validation_score'"},
      {kattis_package, {{"data/secret/9.in", ""}}, "9.in has no answer"},
      {polygon_package,
       {{"problem.xml", with_replaced(xml, "input-file=\"", "input-file=\"../sum.in")}},
       "take a plain name"},
      {polygon_package,
       {{"problem.xml", with_replaced(xml, "<judging", "<judging run-count=\"2\"")}},
       "'run-count'"},
      {polygon_package, {{"problem.xml", with_replaced(xml, "</judging>", "")}}, "the file must be XML"},
      {hydro_package, {{"testdata/config.yaml", "filename: ../sum\n"}}, "take a plain name"},
      {hydro_package, {{"testdata/config.yaml", "type: objective\n"}}, "'type'"},
      {hydro_package, {{"testdata/config.yaml", "checker_type: cena\n"}}, "'checker_type'"},
      {hydro_package, {{"testdata/config.yaml", "multi_pass: 2\n"}}, "'multi_pass'"},
      {hydro_package, {{"testdata/config.yaml", "langs: [py.py3]\n"}}, "'langs'"},
      {hydro_package, {{"testdata/config.yaml", "time_limit_rate: {cc.cc17: 2}\n"}}, "'time_limit_rate'"},
      {hydro_package, {{"testdata/config.yaml", "user_extra_files: [1.in]\n"}}, "'user_extra_files'"},
      {hydro_package,
       {{"testdata/config.yaml", "checker_type: testlib\nchecker: c.cc\n"},
        {"testdata/c.cc", "getenv(\"HYDRO_LANG\")"}},
       "environment variables"}};
  for (const auto& [files, changes, error] : examples)
    CHECK_CONTAINS(refusal_of(changed(files, changes)), error);
}

TEST_CASE("a Polygon package names what it lacks to make a test") {
  const auto refusal_without = [](const char* name) {
    Files files = polygon_package;
    files.erase(name);
    return refusal_of(files);
  };
  CHECK_CONTAINS(refusal_without("tests/01"), "lacks tests/01, the input of test 1");
  CHECK_CONTAINS(refusal_without("tests/02"), "no <executable> is the generator of 'gen 1'");
  CHECK_CONTAINS(refusal_without("tests/02.a"),
                 "lacks tests/02.a, the answer of test 2, and has no right solution");
}

TEST_CASE("Polygon and Hydro name a solution's files") {
  const std::string xml = with_replaced(polygon_package.at("problem.xml"), R"(input-file="" output-file="")",
                                        R"(input-file="sum.in" output-file="sum.out")");
  for (const Problem& problem :
       {loaded(changed(polygon_package, {{"problem.xml", xml}})),
        loaded(changed(hydro_package, {{"testdata/config.yaml", "filename: sum\n"}}))}) {
    CHECK(problem.input_file == "sum.in");
    CHECK(problem.output_file == "sum.out");
  }
  CHECK(loaded(polygon_package).input_file.empty());
}

TEST_CASE("a Polygon group is scored by its policy, after those that it depends on") {
  const auto score_with = [](const std::string& policy, const Verdicts& verdicts) {
    std::string xml = with_replaced(polygon_package.at("problem.xml"), "<test-count>2", "<test-count>3");
    xml = with_replaced(
        xml, R"(<test method="manual"/><test method="generated" cmd="gen 1"/></tests>)",
        R"(<test group="a" points="10"/><test group="b" points="15"/><test group="b" points="25"/></tests>
                           <groups><group name="a"/><group name="b" points-policy=")" +
            policy + R"("><dependencies><dependency group="a"/></dependencies></group></groups>)");
    return scored(
        loaded(changed(polygon_package, {{"problem.xml", xml}, {"tests/03", ""}, {"tests/03.a", ""}})),
        verdicts);
  };
  CHECK(score_with("each-test", {}) == "Accepted 50 of 50");
  CHECK(score_with("each-test", {{"02", Verdict::time_limit}}) == "Time Limit Exceeded 35 of 50");
  CHECK(score_with("complete-group", {{"02", Verdict::wrong_answer}}) == "Wrong Answer 10 of 50");
  CHECK(score_with("each-test", {{"01", Verdict::wrong_answer}}) == "Wrong Answer 0 of 50");
}

TEST_CASE("keys that play no part in judging stop no package") {
  for (const Files& changes : std::vector<Files>{
           {{"data/secret/big/testdata.yaml", "input_validator_flags: a\ninput_validator_flags: b\n"}},
           {{"problem.yaml", "limits: {generator_time: 9, visualizer_time: 9, patience: 9}\n"}},
           {{"problem.yaml", "name: [Sum, Summa]\nkeywords: {a: b}\ncolour: red\n"}},
           {{"include/python3/grader.py", ""}, {"graders/unused.java", ""}}})
    CHECK(loaded(changed(kattis_package, changes)).cases.size() == 2);
}

TEST_CASE("of a YAML key given twice the later holds, and a merged map gives the rest") {
  const Problem problem = loaded(
      changed(kattis_package,
              {{"problem.yaml",
                "source: &usual {memory: 1, time_limit: 3}\nlimits: {<<: *usual, memory: 2, memory: 4}\n"}}));
  CHECK(problem.limits.memory_bytes == 4 << 20);
  CHECK(problem.limits.time_ns == 3'000'000'000);
}

TEST_CASE("a Kattis package without a time limit has a rule for one") {
  const auto rule_of = [](const std::string& yaml) {
    return loaded(changed(kattis_package, {{"problem.yaml", yaml}})).time_limit_rule.value();
  };
  CHECK(rule_of("").multiplier == 5);
  CHECK(rule_of("problem_format_version: 2025-09").multiplier == 2);
  CHECK(rule_of("problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}").step_ns == 250'000'000);
  CHECK(loaded(changed(kattis_package, {{"problem.yaml", ""}, {".timelimit", "3\r\n"}})).limits.time_ns ==
        3'000'000'000);
}

TEST_CASE("submissions.yaml changes what a Kattis folder expects") {
  const Problem problem = loaded(changed(
      kattis_package, {{"problem.yaml", "problem_format_version: 2025-09\n"},
                       {"submissions/rejected/a.cpp", ""},
                       {"submissions/rejected/b.cpp", ""},
                       {"submissions/submissions.yaml", "rejected/{b,c}.cpp:\n  permitted: [AC, TLE]\n"}}));
  CHECK(std::ranges::count(problem.solutions.at(0).allowed, Verdict::wrong_answer) == 1);
  CHECK(problem.solutions.at(1).allowed == std::vector{Verdict::time_limit});
}

TEST_CASE("Hydro's subtasks share what is left of 100 points") {
  const Problem problem = loaded(hydro_package);
  CHECK(problem.groups.back().points == 70);
  CHECK(problem.groups.back().needs == std::vector<std::string>{"1"});
}

TEST_CASE("loose tests are found in each layout, and in subfolders") {
  const std::pair<const char*, const char*> pairs[] = {{"input1.txt", "output1.txt"},
                                                       {"input/input00.txt", "output/output00.txt"},
                                                       {"in/1.txt", "out/1.txt"},
                                                       {"1.in.txt", "1.out.txt"},
                                                       {"input/1.txt", "output/1.txt"},
                                                       {"a/b/c/1.in", "a/b/c/1.ans"},
                                                       {"01", "01.a"}};
  for (const auto& [input, answer] : pairs) {
    const Problem problem = loaded({{input, ""}, {answer, ""}});
    REQUIRE(problem.cases.size() == 1);
    CHECK(problem.cases[0].input == problem.folder / input);
    CHECK(problem.cases[0].answer == problem.folder / answer);
  }
  CHECK(gist_of(loaded({{"a/1.in", ""}, {"a/1.out", ""}, {"b/1.in", ""}, {"b/1.out", ""}}))
            .ends_with("| a/1 1.out | b/1 1.out"));
  const std::string looked_for = refusal_of({{"notes.md", ""}});
  for (const char* sign :
       {"problem.toml", "info.toml", "problem.xml", "problem.yaml", "config.yaml", "input1.txt"})
    CHECK_CONTAINS(looked_for, sign);
}

TEST_CASE("an archive that leads outside itself is refused") {
  const std::pair<std::vector<ZipEntry>, const char*> examples[] = {
      {{{"1.in"}, {"a/../../escaped"}}, "the path a/../../escaped leads outside"},
      {{{"..\\escaped"}}, "leads outside"},
      {{{"a/link", "", "../../escaped"}}, "the link a/link leads outside"},
      {{{"a/up", "", ".."}, {"link", "", "a/up/../escaped"}}, "the link link leads outside"}};
  for (const auto& example : examples) {
    const Playground playground;
    write_zip(playground / "p.zip", example.first);
    fs::create_directory(playground / "into");
    CHECK_CONTAINS(error_of([&] { unpack_zip(playground / "p.zip", playground / "into"); }), example.second);
    CHECK_FALSE(fs::exists(playground / "escaped"));
  }
}

TEST_CASE("an archive keeps the right to execute") {
  const Playground playground;
  write_zip(playground / "p.zip", {{"1.in"}, {.path = "check", .mode = 0755}});
  fs::create_directory(playground / "into");
  unpack_zip(playground / "p.zip", playground / "into");
  CHECK(access((playground / "into/check").c_str(), X_OK) == 0);
  CHECK(access((playground / "into/1.in").c_str(), X_OK) != 0);
}

TEST_CASE("an archive that is damaged or too large is refused before anything is written") {
  const Playground playground;
  const fs::path zip = playground / "p.zip";
  fs::create_directory(playground / "into");
  const auto refusal = [&] { return error_of([&] { unpack_zip(zip, playground / "into"); }); };
  write_zip(zip, {{"1.in", "1"}, {"2.in", "2"}});
  std::string bytes = read_file(zip);
  // The top byte of the last file's size, in its own header and in the table of contents.
  bytes[bytes.rfind("PK\3\4") + 25] = bytes[bytes.rfind("PK\1\2") + 27] = '\xF0';
  write_file(zip, bytes);
  CHECK_CONTAINS(refusal(), "more than the limit of 2 GB");
  write_file(zip, bytes.substr(0, bytes.size() / 2));
  CHECK_CONTAINS(refusal(), "as a zip file");
  CHECK(entries_of(playground / "into").empty());
}

}  // namespace pond::test
