// What the online judges do besides answering as they should.
#include <fmt/format.h>

#include "history/resolve.hpp"
#include "remote/duck/pages.hpp"
#include "tests/helpers/two_judges.hpp"

namespace pond::test {
namespace {

// Gives these answers first, and then the usual ones.
HttpHook answering_first(std::vector<HttpAnswer> answers, const std::string& path = "/") {
  return [=, next = size_t{0}](const HttpRequest& request, const auto& usual) mutable {
    return request.path.starts_with(path) && next < answers.size() ? answers[next++] : usual();
  };
}

}  // namespace

TEST_CASE("a read is tried again after an error page that came with 200, or a reply that broke off") {
  TwoJudges judges;
  const HttpAnswer error_page{200, "<html><body><h2> 服务器错误 </h2></body></html>"};
  judges.duck.state().entries = {{"rival", "// <h2>服务器错误</h2>\nint a;"}};
  judges.duck.state().hook = answering_first({error_page, {.dropped = true}, {200, "<html><table>"}});
  CHECK(judges.pull({"twice"}).nodes.size() == 1);

  judges.duck.state().hook = answering_first(std::vector(5, error_page));
  CHECK_CONTAINS(message_of<ToolError>([&] { judges.pull({"duck:1"}); }), "server error");
}

TEST_CASE("the wait for a verdict outlasts an outage") {
  TwoJudges judges;
  judges.checker.state().hook = answering_first(std::vector(7, HttpAnswer{.dropped = true}), "/submissions/");
  CHECK(judges.submit({.anonymous = true}).submission.result.accepted());
  CHECK(judges.checker.state().posts == 1);
}

TEST_CASE(
    "an entry that was never queued is not waited for, now or later, until it is rejudged or sent again") {
  TwoJudges judges;
  auto& state = judges.checker.state();
  state.next.status = "WJ";
  state.hook = [](const HttpRequest& request, const auto& usual) {
    const HttpAnswer answer = usual();
    return request.path == "/submit" ? HttpAnswer{500, "enqueue failed\n"} : answer;
  };
  for (int run = 0; run < 2; ++run)
    CHECK_CONTAINS(message_of<remote::NeverQueued>([&] { judges.submit({.anonymous = true}); }), "--again");
  CHECK(state.posts == 1);

  state.entries.at(0).status = "AC";
  CHECK(judges.submit({.anonymous = true}).submission.result.accepted());
  state.hook = nullptr;
  state.next.status = "AC";
  CHECK(judges.submit({.again = true, .anonymous = true}).submission.ref.id == "2");
}

TEST_CASE("an entry in a retired language is built as its successor, even without its problem") {
  TwoJudges judges;
  judges.checker.state().entries = {
      {.user = "a", .code = "int a;", .problem = "many_aplusb", .language = "cpp-acl"},
      {.user = "b", .code = "int b;", .problem = "unknown_here", .language = "cpp14"}};
  for (const auto& [name, language] : {std::pair("yosupo:1", "cpp"), std::pair("yosupo:2", "cpp17")}) {
    judges.pull({name});
    CHECK(resolve_source(judges.workspace(), name, {}).language == language);
  }
}

TEST_CASE("an account without an e-mail address signs in by its name") {
  TwoJudges judges;
  message_of<InputError>([&] {
    log_in(
        judges.workspace(),
        {.name = "old", .profile = "yosupo", .site = judges.quick, .ask_secret = TwoJudges::answering("x")});
  });
  CHECK_CONTAINS(judges.checker.state().requests.at(0).body, "\"old@dummy.judge.yosupo.jp\"");
}

TEST_CASE("duck.ac shows microseconds with two decimals") {
  TwoJudges judges;
  const std::pair<const char*, int64_t> thresholds[] = {
      {"200 us", 198'995}, {"999.99 us", 990'985}, {"1 ms", 990'505}, {"500 ns", 1495}};
  for (const auto& [shown, threshold_ns] : thresholds) {
    judges.duck.state().entries = {{"rival", "int a;", shown}};
    judges.pull({.what = "twice", .board_only = true});
    CHECK(judges.standing("twice", "me").threshold_ns == threshold_ns);
  }
}

TEST_CASE("every word of duck.ac's lists is known") {
  const auto listed_as = [](const char* word) {
    const std::string page = fmt::format(
        "<html><table><tr><th>编号</th><th>状态</th></tr><tr><td>1</td><td>{}</td></tr></table></html>",
        word);
    const Submission row = remote::duck::parse_submission_list(page).at(0);
    return row.final ? row.result.verdict : "not final";
  };
  for (const char* word : {"PD", "COMP", "COK", "RUN"}) CHECK(listed_as(word) == "not final");
  CHECK(listed_as("Failed") == "Judge Failed");
  CHECK(listed_as("Done").empty());
}

TEST_CASE("an entry that has left the board is no rival, after a pull of the board alone") {
  TwoJudges judges;
  auto& entries = judges.duck.state().entries;
  entries = {{"hacked", "int a;", "1 ms"}, {"rival", "int b;", "2 ms"}};
  judges.pull({.what = "twice", .board_only = true});
  entries[0].verdict = "Wrong Answer";
  judges.pull({.what = "twice", .board_only = true});
  CHECK(judges.standing("twice", "me").rival.value().author == "rival");
}

}  // namespace pond::test
