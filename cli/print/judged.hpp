// A judged run, as a table like the judge's own and as JSON.
#pragma once

#include <string>

#include "cli/print/table.hpp"
#include "support/json.hpp"
#include "workflow/measure/judge.hpp"

namespace pond {

// The text, in parts, so that each case's row can be shown as soon as it is known. It fits 80 columns.
class JudgedTable {
 public:
  JudgedTable(const Source& source, const JudgeRequest& request);

  // The case's row, after the heading if it is the first.
  std::string row(const JudgeResult& judging, const CaseResult& test);

  // Whatever `row` has not given, why cases failed, and the totals.
  std::string rest(const Judged& judged);

 private:
  std::string title_of(const CaseResult& test) const;
  std::string line(const Cell& title, std::string_view time, std::string_view spread, std::string_view memory,
                   const Cell& status, Style style = Style::plain) const;
  std::string heading(const JudgeResult& judging) const;
  std::string explanations(const JudgeResult& result) const;

  std::string label_;
  bool several_seeds_;
  size_t title_width_;
  size_t rows_ = 0;
};

Json group_json(const GroupResult& group);
Json judged_json(const Judged& judged);

}  // namespace pond
