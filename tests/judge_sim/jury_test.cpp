// A problem's own programs: their languages, their limits, and what is no verdict of theirs.
#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "support/error.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

// The verdict, or the message of the ToolError.
std::string outcome_with(const JuryProgram& checker, const std::string& output = "output\n") {
  Problem problem;
  problem.checker = checker;
  try {
    return std::string(to_string(Checker(problem).check({}, TestText(), output, TestText()).verdict));
  } catch (const ToolError& error) {
    return error.what();
  }
}

std::string outcome_of_script(const std::string& file, const std::string& script) {
  const Playground playground;
  playground.write("crash.py", "raise ValueError\n");
  return outcome_with({playground.write(file, script)});
}

}  // namespace

TEST_CASE("a program's language is known by its extension and its first line") {
  const std::tuple<const char*, const char*, std::string_view> files[] = {
      {"a.c", "", "c"},
      {"a.C", "", "c++"},
      {"a.CPP", "", "c++"},
      {"a.PY", "", "Python"},
      {"a.py", "#!/usr/bin/pypy3\n", "Python"},
      {"a.py", "#!/usr/bin/python2.7\n", "script"},
      {"run", "\xEF\xBB\xBF#!/usr/bin/env -S python3.11 -u\r\n", "Python"},
      {"run", "exit 0", "shell"},
      {"run", "\177ELF", "executable"},
      {"a.txt", "#!/usr/bin/perl\n", "Perl"},
      {"a.rb", "#!/usr/bin/ruby\n", "script"},
      {"A.java", "", "none"}};
  const Playground playground;
  for (const auto& [name, text, expected] : files) {
    const ProgramLanguage* const language = language_of_program(playground.write(name, text));
    CHECK((language ? language->name : "none") == expected);
  }
}

TEST_CASE("a Python checker that dies gives no verdict" * doctest::skip(!find_program("python3"))) {
  for (const char* script : {"import a_module_that_is_not_installed", "if if",
                             "import sys; print('partially correct (100)', file=sys.stderr); 1 / 0"})
    CHECK_CONTAINS(outcome_of_script("check.py", script), "check.py failed: it died in its interpreter");
  CHECK_CONTAINS(outcome_of_script("check.sh", "python3 $(dirname $0)/crash.py"), "ValueError");
  CHECK_CONTAINS(outcome_of_script("check.sh", "python3 $(dirname $0)/lost.py"), "check.sh failed");
  CHECK(outcome_of_script(
            "check.py",
            "import sys, traceback\ntry: int('x')\nexcept ValueError: sys.exit(traceback.format_exc())") ==
        "Wrong Answer");
}

TEST_CASE("a shell checker that breaks down, or lacks a file, gives no verdict") {
  for (const char* script :
       {"if then", "#!/bin/sh\nif then", "no_such_program || exit 1", "set -u; echo $UNSET",
        "#!/bin/sh\n. ./lost.sh", "diff $2 $(dirname $0)/lost.txt"})
    CHECK_CONTAINS(outcome_of_script("check.sh", script), "check.sh failed");
  CHECK(outcome_of_script("check.sh", "[ $(cat $2) -eq 3 ] || exit 1") == "Wrong Answer");
  CHECK(outcome_of_script("check.sh", "echo 'edge 3: not found' >&2; exit 1") == "Wrong Answer");
  CHECK(outcome_of_script("check.sh", "\xEF\xBB\xBF#!/bin/bash\r\nif true; then\r\n  exit 0\r\nfi\r\n") ==
        "Accepted");

  const Playground playground;
  CHECK(outcome_with({playground.write("quote.sh", "cat $2 >&2; exit 1")}, "Permission denied") ==
        "Wrong Answer");
  const JuryProgram kattis{.path = playground.write("run.sh", "no_such_program || exit 43"),
                           .protocol = JuryProgram::Protocol::kattis};
  CHECK_CONTAINS(outcome_with(kattis), "run.sh failed");

  const Jury validator = build_jury({playground.write("valid.sh", "exit 1")}, "validator");
  CHECK_NOTHROW(validator.throw_if_broken(validator.run({})));
  fs::remove(playground / "valid.sh");
  CHECK_THROWS_AS(validator.throw_if_broken(validator.run({})), ToolError);
}

TEST_CASE("a checker's marks count however long its message is") {
  const std::string cells = "$(seq -s ' ' 9000)";
  CHECK(outcome_of_script("check.sh", "echo \"partially correct (0) " + cells + "\" >&2") == "Wrong Answer");
  CHECK(outcome_of_script("check.sh", "echo \"" + cells + "\npartially correct (0) " + cells + "\" >&2") ==
        "Wrong Answer");
  CHECK(outcome_of_script("check.sh", "echo \"points 1 " + cells + "\" >&2; exit 7") == "Accepted");
  CHECK(outcome_of_script("check.sh", "echo 'wrong answer found\npartially correct (100)' >&2; exit 1") ==
        "Wrong Answer");
}

TEST_CASE("scratch space and memory are limited in total") {
  const Playground playground;
  const auto outcome_within = [&](const Limits& limits, const std::string& script) {
    return outcome_with({.path = playground.write("check.sh", script), .limits = limits});
  };
  const Limits small_disk{.output_bytes = 1 << 20};
  for (const char* script :
       {"for i in 1 2 3; do head -c 500k /dev/urandom > $i; done", "touch $(seq 300); sleep 600",
        "exec 5>a 6>b; rm a b; for i in 5 6; do head -c 900k /dev/urandom >&$i; done; sleep 600"})
    CHECK_CONTAINS(outcome_within(small_disk, script), "its files took more than its limit");
  CHECK(outcome_within(small_disk, "head -c 500k /dev/urandom > one") == "Accepted");
  CHECK_CONTAINS(outcome_within({.memory_bytes = 8 << 20},
                                "for i in 1 2 3; do dd if=/dev/zero bs=4M count=1 | sleep 600 & done; wait"),
                 "of memory");
}

TEST_CASE("a script reads and lists its own folder, but not the store in it" *
          doctest::skip(!has_landlock())) {
  const Playground playground;
  write_files(playground, "", {{"words.txt", "ok"}, {".pond/lineage.db", "mine"}});
  CHECK(outcome_with({playground.write(
            "check.sh", "cd $(dirname $0) && ls && cat words.txt && ! cat .pond/*")}) == "Accepted");
}

}  // namespace pond::test
