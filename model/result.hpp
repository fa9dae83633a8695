// What judging a source on this machine found. A figure that was not measured is unset, never zero.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/setting.hpp"
#include "model/verdict.hpp"

namespace pond {

// How far an approximate output is from the reference.
struct Accuracy {
  double tolerance = 0;
  double max_abs_error = 0;  // infinite if the output holds a NaN
  double rms_error = 0;
  int64_t elements = 0;
};

struct CaseResult {
  std::string name;
  uint64_t seed = 0;
  bool timed = true;
  Verdict verdict = Verdict::accepted;
  std::string message;           // why it failed
  std::string context;           // of a Wrong Answer: lines that show the first difference in its place
  std::string errors;            // the start of what it wrote to stderr
  double share = 0;              // of its marks, that a checker gave to a Wrong Answer
  std::optional<double> points;  // that a checker gave, in place of the case's own
  double score = 0;              // its part of the whole score

  std::vector<int64_t> samples_ns;  // one for each timed run
  std::optional<int64_t> time_ns;   // their median
  std::optional<int64_t> memory_kb;
  std::optional<int64_t> page_faults;  // the most in a timed run

  std::optional<Accuracy> accuracy;
  std::optional<int64_t> over_tolerance;  // elements that are wrong
  std::string output_sha256;
  bool is_malformed = false;  // a Wrong Answer that a checker calls a presentation error

  std::string crash_file;  // the innermost place in the user's files at which it crashed, or empty
  int64_t crash_line = 0;
};

// The timed cases' times, made into one by the objective. A case that ran on several seeds counts with its
// median, since the slowest seed would grow with their number. `time_of` gives one result's time, if it has
// one.
std::optional<int64_t> objective_time(
    const std::vector<CaseResult>& cases, Objective objective,
    const std::function<std::optional<int64_t>(const CaseResult&)>& time_of = &CaseResult::time_ns);

int64_t median_time(std::vector<int64_t> times);  // of at least one

struct GroupResult {
  std::string name;
  Verdict verdict = Verdict::accepted;
  double score = 0;
};

struct JudgeResult {
  Verdict verdict =
      Verdict::accepted;  // that of the first case that failed, unless the problem has other rules
  double score = 0;
  std::optional<int64_t> time_ns;  // that of the slowest case
  std::optional<int64_t> memory_kb;
  std::vector<CaseResult> cases;
  int64_t skipped_cases = 0;  // that were not run, because an earlier one failed
  std::string compiler_output;
  std::vector<std::string> warnings;

  // True when all the problem's judged cases ran under its own limits and checker, uninstrumented.
  // Only such a run ranks a source, or clears it for submission.
  bool official = false;

  Setting setting;
  uint64_t seed = 0;
  std::string code_sha256;  // of the machine code and constants; empty after a Compile Error

  std::optional<double> full_score = 100;  // unset if the problem's scores have no bound
  std::vector<GroupResult> groups;
  bool partial =
      false;  // the problem's rules accept it, though a case failed or marks were lost. It never ranks
};

}  // namespace pond
