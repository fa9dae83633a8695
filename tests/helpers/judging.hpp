// Judging snippets of code against two small problems.
#pragma once

#include "tests/helpers/playground.hpp"

namespace pond::test {

struct JudgeReply {
  Reply reply;
  Json json;
  Json first_case;
  std::string verdict;
  std::string message;  // the first case's, or the compiler's, or the tool's error
};

// Runs `pond judge --runs 1 --json` with these arguments.
JudgeReply judge_with(const Playground& playground, std::vector<std::string> arguments);

// Holds the problems "twice", which is void twice(int n, const int* a, int* b) with b[i] = 2 * a[i] for
// n = 1000, and "ok", which is to print "ok".
class Arena : public Playground {
 public:
  Arena();

  // The options for a profile that runs a program as duck does, but on Linux's own system calls.
  static std::vector<std::string> on_linux() { return {"--profile", "linux"}; }

  // `body` goes inside twice(), before a loop that gives the right answer. `above` goes before the function.
  static std::string twice(const std::string& body, const std::string& above = "");

  // Both write solution.cpp.
  JudgeReply judge_function(const std::string& code, std::vector<std::string> options = {}) const;
  JudgeReply judge_program(const std::string& code, std::vector<std::string> options = {}) const;
};

}  // namespace pond::test
