// Checkers are scripts here, so that nothing need be compiled.
#include "judge_sim/check/checker.hpp"

#include <fmt/format.h>

#include "judge_sim/check/test_data.hpp"
#include "judge_sim/check/text_check.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

Check checked_by(const JuryProgram& program, const Case& test = {}) {
  Problem problem;
  problem.checker = program;
  return Checker(problem).check(test, TestText("input\n"), "output\n", TestText("answer\n"));
}

Check checked_by_script(const std::string& script,
                        JuryProgram::Protocol protocol = JuryProgram::Protocol::testlib,
                        const Case& test = {}) {
  const Playground playground;
  return checked_by({.path = playground.write("check.sh", script), .protocol = protocol}, test);
}

}  // namespace

TEST_CASE("testlib's partial scores are scores, and Wrong Answer below full marks") {
  const std::tuple<const char*, Verdict, double> examples[] = {
      {"echo 'points 0.25 close' >&2; exit 7", Verdict::wrong_answer, 0.25},
      {"echo 'points 40 close' >&2; exit 7", Verdict::wrong_answer, 0.4},
      {"echo 'points 1 right' >&2; exit 7", Verdict::accepted, 0},
      {"echo 'partially correct (0) none' >&2; exit 0", Verdict::wrong_answer, 0},
      {"echo 'partially correct (3) few' >&2; exit 3", Verdict::wrong_answer, 0.03},
      {"echo 'partially correct (100) all' >&2; exit 100", Verdict::accepted, 0}};
  for (const auto& [script, verdict, share] : examples) {
    INFO(std::string(script));
    const Check check = checked_by_script(script);
    CHECK(check.verdict == verdict);
    CHECK(check.share == doctest::Approx(share));
  }
}

TEST_CASE("a Kattis validator gets its files and flags, and answers with 42 or 43") {
  const auto kattis = JuryProgram::Protocol::kattis;
  const Check refused = checked_by_script(R"(echo $(cat "$1" "$2" -) "$4" > "$3judgemessage.txt"; exit 43)",
                                          kattis, {.checker_arguments = {"flag"}});
  CHECK(refused.fault == "the checker refuses it: input answer output flag");
  CHECK(checked_by_script("exit 42", kattis).verdict == Verdict::accepted);
  CHECK_CONTAINS(error_of([&] { checked_by_script("exit 0", kattis); }), "neither 42 nor 43");

  const Playground playground;
  const fs::path scripts =
      write_files(playground, "scripts", {{"build", "#!/bin/sh\necho 'exit 42' > run\nchmod +x run\n"}});
  CHECK(checked_by({.path = scripts, .protocol = kattis}).verdict == Verdict::accepted);
  CHECK(entries_of(scripts).size() == 1);
}

TEST_CASE("a Kattis validator's score counts as the case's marking says") {
  using enum Case::Marking;
  const auto points = [](const char* file, const char* text, Case::Marking marking) {
    return checked_by_script(fmt::format("echo {} > \"$3{}.txt\"; exit 42", text, file),
                             JuryProgram::Protocol::kattis, {.points = 10, .marking = marking})
        .points;
  };
  CHECK(points("score", "7", bounded) == 7);
  CHECK(points("score", "70", open) == 70);
  CHECK(points("score_multiplier", "0.5", bounded) == 5);
  CHECK_FALSE(points("score_multiplier", "0.5", by_verdict));
  CHECK_FALSE(points("other", "7", open));
  CHECK_CONTAINS(error_of([&] { points("score", "70", bounded); }), "the case is worth 10");
  CHECK_CONTAINS(error_of([&] { points("score", "many", open); }), "is no number");
  CHECK_CONTAINS(error_of([&] { points("score_multiplier", "2", bounded); }), "from 0 to 1");
  CHECK_CONTAINS(error_of([&] { points("other", "7", demanded); }), "no score.txt");
}

TEST_CASE("a checker in Python has no sockets" * doctest::skip(!find_program("python3"))) {
  const Playground playground;
  const fs::path folder = write_files(playground, "validator",
                                      {{"codes.py", "RIGHT = 42\n"},
                                       {"__main__.py",
                                        "import socket, codes\ntry: socket.socket()\nexcept PermissionError: "
                                        "raise SystemExit(codes.RIGHT)\n"}});
  CHECK(checked_by({.path = folder, .protocol = JuryProgram::Protocol::kattis}).verdict == Verdict::accepted);
}

TEST_CASE("a checker writes only in its scratch folder, and reads none of the user's files" *
          doctest::skip(!has_landlock())) {
  const Playground playground;
  const fs::path notes = playground.write("notes.txt", "mine");
  const std::string script = "echo x > scratch || exit 3\necho x > " + notes.string() + " && exit 1\ncat " +
                             notes.string() + " && exit 1\nexit 0";
  CHECK(checked_by_script(script).verdict == Verdict::accepted);
  CHECK(read_file(notes) == "mine");
}

TEST_CASE("a checker or a generator that hangs is the problem's failure") {
  const Playground playground;
  JuryProgram program{playground.write("check.sh", "sleep 600")};
  program.limits.time_ns = 50'000'000;
  CHECK_CONTAINS(error_of([&] { checked_by(program); }), "check.sh failed: it did not end within its limit");
  const Case generated{.name = "big", .recipe = Recipe{program}};
  CHECK_CONTAINS(error_of([&] { load_test({}, generated); }),
                 "check.sh failed on the case big: it did not end");
}

TEST_CASE("a checker gets the headers that it includes, as they are now") {
  const Playground playground;
  write_files(playground, "",
              {{"checker/check.c", "#include \"../common/one.h\"\nint main() { return CODE; }\n"},
               {"common/one.h", "#include \"../more/two.h\"\n"},
               {"more/two.h", "#define CODE 0\n"}});
  const JuryProgram program{.path = playground / "checker/check.c", .reach = {{playground.path()}}};
  CHECK(checked_by(program).verdict == Verdict::accepted);
  playground.write("more/two.h", "#define CODE 1\n");
  CHECK(checked_by(program).verdict == Verdict::wrong_answer);
}

TEST_CASE("Kattis's default check follows its flags") {
  const auto passes = [](const char* output, const char* answer, const TokenRule& rule) {
    return check_tokens(output, answer, rule).fault.empty();
  };
  CHECK(passes(" nan\n\nYES", "NaN yes\n", {}));
  CHECK_FALSE(passes("1.0", "1", {}));
  CHECK_FALSE(passes("1 2", "1", {}));
  CHECK_FALSE(passes("YES", "yes", {.case_sensitive = true}));
  CHECK_FALSE(passes("1  2\n", "1 2\n", {.space_sensitive = true}));
  CHECK(passes("1.001e3 nan", "1000 NaN", {.relative_tolerance = 1e-2}));
  CHECK_FALSE(passes("1001", "1000", {.absolute_tolerance = 1e-2}));
  CHECK_FALSE(passes("nan", "1", {.absolute_tolerance = 1}));
  CHECK(passes("a b\r\n", "a b", {.by_lines = true}));
  CHECK_FALSE(passes("a b \n", "a b\n", {.by_lines = true}));
  CHECK_FALSE(passes("a b\n\n", "a b\n", {.by_lines = true}));
}

TEST_CASE("numbers that differ never pass a tolerance of 0") {
  for (const auto& [output, answer] :
       {std::pair("9007199254740993", "9007199254740992"),
        std::pair("100000000000000000000000000001", "100000000000000000000000000000")})
    CHECK(check_numbers(output, answer, 0).verdict == Verdict::wrong_answer);
  CHECK(check_numbers("1e20", "100000000000000000000.0", 0).verdict == Verdict::accepted);
}

TEST_CASE("a Wrong Answer shows the first difference in its place, in whole characters") {
  CHECK(check_text("1\n7 8 9\n", "1\n7 5 9\n").context == "output, line 2: 7 >>8 9\nanswer, line 2: 7 >>5 9");
  for (size_t padding = 0; padding < 60; ++padding) {
    const std::string start = std::string(padding % 3, 'x') + [&] {
      std::string characters;
      for (size_t count = 0; count < padding / 3; ++count) characters += "汉";
      return characters;
    }();
    const std::string output = start + "昨汉汉汉汉汉汉汉汉汉汉汉汉汉汉汉汉";
    const std::string answer = start + "是汉汉汉汉汉汉汉汉汉汉汉汉汉汉汉汉";
    for (const Check& check :
         {check_text(output, answer), check_tokens(output, answer, {}), check_numbers(output, answer, 0)}) {
      const std::string shown = check.fault + check.context;
      CHECK(Json::parse(Json(shown).dump()).value().text() == shown);  // which replaces what is not UTF-8
      CHECK_CONTAINS(shown, "昨");
      CHECK_CONTAINS(shown, "是");
    }
  }
}

TEST_CASE("a test past the size limit is refused before it is read") {
  const Playground playground;
  const fs::path file = playground.write("1.in", "");
  fs::resize_file(file, size_t{64} << 30);
  CHECK_CONTAINS(error_of([&] { TestText::from_file(file); }), "1.in is larger than the limit");
}

}  // namespace pond::test
