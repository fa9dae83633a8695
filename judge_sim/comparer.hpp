// Two programs side by side on the same inputs, on one core.
//
// Every case is checked once, unless its result is known, and then stats/rounds.hpp says which are timed.
// Only a few cases are open at a time, so memory and descriptors do not grow with their number.
#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/run/case_run.hpp"
#include "judge_sim/run/diagnosis.hpp"
#include "judge_sim/stats/rounds.hpp"

namespace pond {

struct Compared {
  Conclusion conclusion;  // empty if either failed
  std::array<std::optional<Failure>, 2> failures;
  bool same_code = false;
  bool is_checked = true;  // false if the plan wants no check, or the budget ended before the last case
  bool identical_output = false;
  std::optional<OutputDifference> difference;  // unset if either gave no output, or was checked earlier
  int64_t round_ns = 0;                        // the wall time of one round
  int64_t start_ns = 0;                        // and what came before the first
  bool interrupted = false;                    // by Ctrl-C; the conclusion is of the rounds until then
  std::vector<std::string> warnings;

  bool failed() const { return failures[0] || failures[1]; }
};

// For A and B, cases that each is known to pass, with their times.
using KnownCases = std::array<std::vector<CaseResult>, 2>;

// It remembers what it has checked and surveyed, so a sweep pays for its baseline once.
class Comparer {
 public:
  Comparer(const Builder& builder, Problem problem);

  // Compiling and making inputs take at most a third of the budget; what they need beyond that is extra.
  Compared compare(const Code& a, const Code& b, const ComparePlan& plan, const KnownCases& known = {});

 private:
  class Match;

  // A program's one run on each case.
  struct Checked {
    std::optional<Failure> failure;
    std::vector<double> rough_ns;
    std::vector<int64_t> wall_ns;
    std::string output_digests;
  };

  Fixture& open(size_t test);

  const Builder& builder_;
  Problem problem_;
  std::list<std::pair<size_t, std::unique_ptr<Fixture>>> open_;  // the one used last first
  int64_t opening_ns_ = 0;
  std::map<std::string, Checked> checked_;                             // by machine code
  std::map<std::pair<std::string, size_t>, CaseRun::Survey> surveys_;  // by machine code and case
};

}  // namespace pond
