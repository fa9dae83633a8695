// The scores that a Kattis package's own programs give: its validator to a case, and its grader to a group.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/check/jury.hpp"

namespace pond {

// What a case or a group has earned.
struct Mark {
  Verdict verdict = Verdict::accepted;
  double points = 0;
};

// For an accepted output, from the texts of score.txt and score_multiplier.txt; nothing if the case's own
// points hold. What the format calls a judge error is a ToolError.
std::optional<double> kattis_points(const Jury& validator, const Case& test, std::string_view score,
                                    std::string_view multiplier);

// The grader reads a line such as "AC 12.5" for each member of a group, and prints one.
Mark ask_scorer(const Jury& scorer, const std::vector<std::string>& arguments,
                const std::vector<Mark>& members);

}  // namespace pond
