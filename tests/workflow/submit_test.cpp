// Logging in to Library Checker, and submitting there.
#include <atomic>
#include <csignal>
#include <thread>

#include "support/hash.hpp"
#include "tests/helpers/openapi.hpp"
#include "tests/helpers/two_judges.hpp"

namespace pond::test {
namespace {

using UsualReply = std::function<HttpAnswer()>;

void on_submit(TwoJudges& judges, const std::function<HttpAnswer(const UsualReply&)>& hook) {
  judges.checker.state().hook = [hook](const HttpRequest& request, const UsualReply& usual) {
    return request.path == "/submit" ? hook(usual) : usual();
  };
}

void check_one_entry(TwoJudges& judges, const Submitted& submitted, const char* ref) {
  CHECK(format_ref(submitted.submission.ref) == ref);
  CHECK(submitted.submission.result.time_ns == 16'000'000);
  CHECK(judges.checker.state().posts == 1);
}

// Kills `pond submit` at its request number `step`, before or after that has its effect. False if it made
// fewer.
bool kill_checker_submit_at(TwoJudges& judges, int step, bool after) {
  std::atomic<pid_t> pid = 0;
  judges.checker.state().hook = [&](const HttpRequest&, const UsualReply& usual) {
    if (--step != 0) return usual();
    if (after) usual();
    pid.wait(0);
    kill(pid, SIGKILL);
    return HttpAnswer{.dropped = true};
  };
  Child child(judges.launch({pond_binary(), "submit", "solution.cpp", "-p", "ok", "--profile", "yosupo",
                             "--force", "--yes", "--pause", "1ms"}));
  pid = child.pid();
  pid.notify_all();
  while (!child.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  judges.checker.state().hook = nullptr;
  return child.finish().signal == SIGKILL;
}

}  // namespace

TEST_CASE("the check against the API's contract can fail" *
          doctest::skip(!shared_file(LoopbackChecker::contract))) {
  const auto breaches = [](const HttpRequest& request, const std::string& body) {
    return join(breaches_of(*shared_file(LoopbackChecker::contract), request, {.body = body}), "; ");
  };
  HttpRequest list{.method = "GET", .path = "/submissions"};
  CHECK(breaches(list, R"({"submissions": [], "count": 0})").empty());
  CHECK(breaches(list, R"({"submissions": null, "total": 0})") ==
        "answer lacks count; answer.submissions is no array; answer has an unknown total");
  list.fields = {{"limit", "1001"}, {"order", " time"}, {"page", "1"}};
  CHECK(breaches(list, R"({"submissions": [], "count": 0})") ==
        "limit is out of range; order is none of the choices; page is not a parameter");
  CHECK(breaches({.method = "POST",
                  .path = "/submit",
                  .content_type = "application/json",
                  .body = R"({"problem": "A", "source": "", "lang": "c"})"},
                 R"({"id": "1"})") ==
        "request.problem does not match ^[a-z0-9_]+$; request.source has a bad length; answer.id is no "
        "integer");
  CHECK(breaches({.method = "GET", .path = "/submit"}, "{}") == "there is no GET /submit");
}

TEST_CASE("a password goes to Firebase alone, and only tokens are kept") {
  TwoJudges judges;
  CHECK_CONTAINS(message_of<InputError>([&] { judges.log_in_to_checker("guess"); }),
                 "wrong e-mail address, name or password");
  const LoggedIn login = judges.log_in_to_checker();
  CHECK(login.account == "me");
  CHECK(fs::status(login.file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(read_file(login.file).find("w&rd") == std::string::npos);
  for (const auto& request : judges.checker.state().requests)
    CHECK((request.path.starts_with("/v1/") || request.body.empty()));

  const Reply reply = judges.pond(
      {"submit", "solution.cpp", "-p", "ok", "--profile", "yosupo", "--force", "-y", "-v", "--pause", "1ms"});
  CHECK_CONTAINS(reply.out,
                 "Accepted, 16 ms, 3 MB: @1 is yosupo:1, " + judges.checker.url() + "/submission/1");
  const std::string said = reply.out + reply.err + read_file(judges / ".pond/lineage.db");
  for (const char* secret : {"id.token", LoopbackChecker::renewal})
    CHECK(said.find(secret) == std::string::npos);
}

TEST_CASE("without a web key no password is sent, and a browser's token will do") {
  TwoJudges judges;
  const std::string url = judges.checker.url();
  judges.write(
      "profiles/yosupo.toml",
      fmt::format("[languages]\ncpp = []\n[site]\njudge = 'yosupo'\nurl = '{0}'\nsign_in_url = '{0}'\n",
                  url));
  CHECK_CONTAINS(message_of<InputError>([&] { judges.log_in_to_checker(); }), "web_key");
  CHECK(judges.checker.state().requests.empty());

  judges.checker.state().live_tokens = {"a.b-c_d"};
  for (const char* pasted : {"a.b-c_d\n",
                             "\xEF\xBB\xBF"
                             "authorization: Bearer a.b-c_d \r\n"})
    CHECK_CONTAINS(judges.pond({"login", "--token"}, pasted).out, "as me");
  CHECK_CONTAINS(judges.pond({"login", "--token"}, "stale\n").err, "does not know that token");
  CHECK_CONTAINS(judges.pond({"login", "--token"}, "two words\n").err, "that is no token");
  CHECK_CONTAINS(judges.pond({"login", "--token", "--profile", "duck"}, "a.b-c_d\n").err, "use --cookie");
  CHECK(judges.duck.state().requests.empty());
}

TEST_CASE("a source reaches Library Checker byte for byte, once, after a yes") {
  TwoJudges judges;
  judges.log_in_to_checker();
  const std::string code = "int main() {}  // \"引号\" \\n \t <&> \f\n";
  judges.write("solution.cpp", code);
  CHECK_CONTAINS(message_of<InputError>([&] { judges.submit({.confirm = TwoJudges::answering("n")}); }),
                 "nothing was sent");
  judges.checker.state().next.views_until_final = 6;
  const Submitted submitted = judges.submit({.confirm = TwoJudges::answering("y")});
  check_one_entry(judges, submitted, "yosupo:1");
  CHECK(submitted.sent);
  CHECK(submitted.submission.author == "me");
  CHECK(judges.checker.state().entries.at(0).code == "// Generated by pond: problem ok\n" + code);
  CHECK(!judges.submit().sent);

  judges.checker.state().next = {.status = "IE"};
  CHECK(judges.submit({.again = true}).judge_failed);
  judges.checker.state().next = {.status = "PE"};
  CHECK(!judges.submit({.again = true}).judge_failed);
  CHECK_CONTAINS(message_of<InputError>([&] { judges.submit({.source = {.language = "cpp20"}}); }),
                 "it says 'unknown language' (HTTP 400)");
  CHECK(judges.checker.state().posts == 3);
}

TEST_CASE("nothing is submitted without an account, unless that is asked for") {
  TwoJudges judges;
  CHECK_CONTAINS(message_of<InputError>([&] { judges.submit(); }), "--anonymous");
  CHECK_CONTAINS(
      message_of<InputError>([&] { judges.submit({.source = {.profile = "duck"}, .anonymous = true}); }),
      "no submission without an account");
  SUBCASE("a token that has expired is renewed, and the new one is kept") {
    judges.log_in_to_checker();
    judges.checker.state().live_tokens.clear();
    CHECK(judges.submit().submission.author == "me");
    CHECK(judges.submit({.again = true}).submission.author == "me");
    CHECK(judges.checker.state().tokens_given == 2);
  }
  SUBCASE("so is one that is about to") {
    judges.checker.state().token_life_s = 5;
    judges.log_in_to_checker();
    judges.submit();
    CHECK(judges.checker.state().tokens_given == 2);
  }
  SUBCASE("one that cannot be renewed sends nothing") {
    judges.log_in_to_checker();
    judges.checker.state().live_tokens = {"pasted"};
    judges.checker.state().renews = false;
    CHECK_CONTAINS(message_of<InputError>([&] { judges.submit(); }), "run `pond login`");
    log_in(judges.workspace(), {.browser_secret = "token", .ask_secret = TwoJudges::answering("pasted")});
    judges.checker.state().live_tokens.clear();
    CHECK_CONTAINS(message_of<InputError>([&] { judges.submit(); }), "has expired, so nothing was sent");
    CHECK(judges.checker.state().posts == 0);
  }
  SUBCASE("--anonymous leaves a living login out") {
    judges.log_in_to_checker();
    CHECK(judges.submit({.anonymous = true}).submission.author.empty());
    check_one_entry(judges, judges.submit({.anonymous = true}), "yosupo:1");
  }
}

TEST_CASE("a lost reply or a 500 from Library Checker ends with one submission") {
  TwoJudges judges;
  judges.log_in_to_checker();
  auto& state = judges.checker.state();
  SUBCASE("dropped, behind a page of others, and after a rival sent the same code") {
    on_submit(judges, [&](const UsualReply& usual) {
      state.entries.push_back({"rival", "// Generated by pond: problem ok\nint main() {}\n"});
      usual();
      state.entries.resize(130, {"rival", "int a;"});
      return HttpAnswer{.dropped = true};
    });
    check_one_entry(judges, judges.submit(), "yosupo:2");
  }
  SUBCASE("a 500 that left an entry, with an account or without") {
    on_submit(judges, [](const UsualReply& usual) {
      usual();
      return HttpAnswer{500, "enqueue failed\n"};
    });
    check_one_entry(judges, judges.submit(), "yosupo:1");
    state.posts = 0;
    judges.write("solution.cpp", "int main() { return 0; }\n");
    check_one_entry(judges, judges.submit({.anonymous = true}), "yosupo:2");
  }
  SUBCASE("a 500 that left none") {
    on_submit(judges, [](const UsualReply&) { return HttpAnswer{500, "no database\n"}; });
    CHECK_CONTAINS(message_of<ToolError>([&] { judges.submit(); }), "HTTP 500 ('no database')");
    state.hook = nullptr;
    check_one_entry(judges, judges.submit(), "yosupo:1");
  }
  SUBCASE("the token dies on the way, and the reply is lost too") {
    on_submit(judges, [&](const UsualReply& usual) {
      state.live_tokens.clear();
      usual();
      return HttpAnswer{.dropped = true};
    });
    check_one_entry(judges, judges.submit(), "yosupo:1");
    check_one_entry(judges, judges.submit(), "yosupo:1");
  }
  SUBCASE("the list is unreadable afterwards") {
    state.hook = [&](const HttpRequest&, const UsualReply& usual) {
      const HttpAnswer answer = usual();
      return state.entries.empty() ? answer : HttpAnswer{.body = "{}"};
    };
    for (int run = 0; run < 2; ++run) CHECK_THROWS_AS(judges.submit(), ToolError);
    state.hook = nullptr;
    check_one_entry(judges, judges.submit(), "yosupo:1");
  }
}

TEST_CASE("a kill at any step of submitting to Library Checker ends with one submission") {
  for (const bool after : {false, true}) {
    int step = 1;
    for (;; ++step) {
      CAPTURE(step);
      TwoJudges judges;
      judges.log_in_to_checker();
      judges.checker.state().next.views_until_final = 1;
      if (!kill_checker_submit_at(judges, step, after)) break;
      check_one_entry(judges, judges.submit(), "yosupo:1");
    }
    CHECK(step == 6);  // list, login, POST, poll, verdict
  }
}

TEST_CASE("a profile and a session as the first release wrote them still work") {
  TwoJudges judges;
  const std::string url = judges.duck.url();
  judges.write(
      "profiles/duck.toml",
      fmt::format("[languages]\n\"C++17\" = []\n[site]\nurl = \"{}\"\npassword_salt = \"jdo123456789\"\n",
                  url));
  judges.write(fmt::format("config/pond/sessions/{}.json", sha256(url).substr(0, 16)),
               Json::object({{"site", url}, {"account", "me"}, {"cookie", LoopbackJudge::cookie}}).dump());
  judges.duck.state().next.problem = "ok";
  CHECK(format_ref(judges.submit({.source = {.profile = "duck"}}).submission.ref) == "duck:1");
}

}  // namespace pond::test
