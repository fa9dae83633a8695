// Reading Library Checker's JSON. A reply that lacks what the API requires is a ToolError that says so.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/submission.hpp"
#include "support/json.hpp"

namespace pond::remote::yosupo {

// Why the reply is worth asking for again: it was cut short. Or else "".
std::string passing_fault_of(std::string_view body);

Json parse_reply(std::string_view body);

Submission read_submission(const Json& reply);
std::vector<Submission> read_submission_list(const Json& reply);
std::string read_tests_version(const Json& reply);

// A saved reply to GET /submissions/ID, or else a bare source. A damaged reply is an InputError.
Submission read_saved_reply(std::string_view bytes);

// True for the statuses of a checker or a judge that failed.
bool blames_judge(std::string_view status);

}  // namespace pond::remote::yosupo
