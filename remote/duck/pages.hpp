// Reading JudgeDuck's HTML. Columns are found by their headings, so their order does not matter.
// A page that is not the expected one is a ToolError that says what it is instead.
#pragma once

#include <string_view>
#include <vector>

#include "model/submission.hpp"

namespace pond::remote::duck {

// Unset for the site's "no such page".
std::optional<Submission> parse_submission_page(std::string_view html);
// Accepted entries, in the board's order and without sources. Unset for "no such page".
std::optional<std::vector<Submission>> parse_board(std::string_view html);
// Newest first. A row lacks the judging time, so one that looks final may not be yet. A final row has an
// empty verdict if lists have no word for it.
std::vector<Submission> parse_submission_list(std::string_view html);

// The site sends this page with HTTP 200.
bool is_server_error_page(std::string_view html);
// Why the page is worth asking for again: it is that one, or was cut short. Or else "".
std::string passing_fault_of(std::string_view html);

// Who the page says is logged in, or "".
std::string account_on_page(std::string_view html);

// False for "Pending", "Running 1 of 3" and the like.
bool is_final_status(std::string_view status);

// A row of results: name, time, memory, status, "Score: N". Unset if the cells are not that.
std::optional<OnlineCase> parse_case_row(const std::vector<std::string>& cells);

// Sets whichever field of the submission stands under that heading.
void read_column(Submission& submission, std::string_view heading, std::string_view text);

}  // namespace pond::remote::duck
