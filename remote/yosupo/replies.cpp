#include "remote/yosupo/replies.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/verdict.hpp"
#include "remote/http.hpp"
#include "support/base64.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::remote::yosupo {
namespace {

std::string required_text(const Json& object, std::string_view key) {
  if (const auto text = object[key].text()) return *text;
  throw ToolError("the reply has no '{}': the site's API may have changed", key);
}

std::string decoded_text(const Json& field) { return from_base64(field.text().value_or("")); }

// Anything else is progress, such as "WJ", "Compiling" or "7/53".
bool is_result(std::string_view status) {
  return parse_verdict(status) || status == "PE" || blames_judge(status);
}

std::string status_in_words(const std::string& status) {
  if (const auto verdict = parse_verdict(status)) return std::string(to_string(*verdict));
  return status == "PE" ? "Presentation Error" : status;
}

// The time is a float of seconds that was made from whole milliseconds. A figure is negative until it is
// known.
OnlineResult read_result(const Json& row) {
  constexpr double longest_time_s = 1e6;
  OnlineResult result{.verdict = status_in_words(required_text(row, "status"))};
  if (const auto seconds = row["time"].number(); seconds >= 0 && seconds < longest_time_s)
    result.time_ns = std::llround(*seconds * 1000) * 1'000'000;
  if (const auto bytes = row["memory"].integer(); bytes >= 0) result.memory_kb = *bytes / 1024;
  return result;
}

Submission read_overview(const Json& overview) {
  const auto id = overview["id"].integer();
  if (id.value_or(0) <= 0)
    throw ToolError("a submission in the reply has no 'id': the site's API may have changed");
  return {.ref = {.id = std::to_string(*id)},
          .author = overview["user_name"].text().value_or(""),
          .problem = required_text(overview, "problem_name"),
          .language = required_text(overview, "lang"),
          .submitted = overview["submission_time"].text().value_or(""),
          .final = is_result(required_text(overview, "status")),
          .result = read_result(overview),
          .outdated = overview["is_latest"].boolean() == false};
}

OnlineCase read_case(const Json& row) {
  OnlineCase test{required_text(row, "case"), read_result(row), decoded_text(row["checker_out"])};
  if (test.result.verdict == "-") test.result = {.verdict = "Not Run"};
  if (const std::string errors = decoded_text(row["stderr"]); !errors.empty())
    test.detail +=
        fmt::format("{}stderr: {}", test.detail.empty() || test.detail.ends_with('\n') ? "" : "\n", errors);
  return test;
}

}  // namespace

std::string passing_fault_of(std::string_view body) {
  body = trim(body);
  const bool is_cut = body.empty() || (body.starts_with('{') && !Json::parse(body));
  return is_cut ? "the reply is truncated" : "";
}

Json parse_reply(std::string_view body) {
  if (const auto reply = Json::parse(body)) return *reply;
  if (is_challenge(body)) throw ToolError("the reply is a challenge that only a browser can pass");
  throw ToolError("the reply is not JSON; the site must be the address of the API, not of its web pages");
}

Submission read_submission(const Json& reply) {
  Submission submission = read_overview(reply["overview"]);
  submission.source = required_text(reply, "source");
  if (parse_verdict(submission.result.verdict) == Verdict::compile_error)
    submission.cases.push_back(
        {"Compilation", {submission.result.verdict}, decoded_text(reply["compile_error"])});
  for (const Json& row : reply["case_results"].items()) submission.cases.push_back(read_case(row));
  return submission;
}

std::vector<Submission> read_submission_list(const Json& reply) {
  // An empty list that is taken on trust could let a submission be sent twice.
  const auto count = reply["count"].integer();
  if (!count || (*count > 0 && reply["submissions"].is_null()))
    throw ToolError("the reply has no list of 'submissions': the site's API may have changed");
  std::vector<Submission> rows;
  std::ranges::transform(reply["submissions"].items(), std::back_inserter(rows), read_overview);
  return rows;
}

std::string read_tests_version(const Json& reply) { return required_text(reply, "testcases_version"); }

Submission read_saved_reply(std::string_view bytes) {
  const std::string_view text = trim(without_bom(bytes));
  if (text.starts_with('<'))
    throw InputError(
        "Library Checker's saved pages cannot be read; import the source alone, or use `pond pull`");
  if (!text.starts_with('{')) return {.source = std::string(bytes)};
  const auto reply = Json::parse(text);
  if (!reply) throw InputError("it starts like JSON, but is truncated or damaged");
  try {
    return read_submission(*reply);
  } catch (const ToolError& error) {
    throw InputError("{}", error.what());
  }
}

bool blames_judge(std::string_view status) {
  constexpr std::array<std::string_view, 5> failures{"Fail", "IE", "ICE", "ITLE", "Unknown"};
  return std::ranges::count(failures, status) > 0;
}

}  // namespace pond::remote::yosupo
