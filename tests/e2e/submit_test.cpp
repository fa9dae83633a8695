#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/helpers/contest.hpp"

namespace pond::test {
namespace {

using UsualAnswer = std::function<Contest::Answer()>;

// Hands each POST to `hook`, and answers the rest as usual.
void on_post(Contest& contest, const std::function<Contest::Answer(const UsualAnswer&)>& hook) {
  contest.judge.state().hook = [hook](const auto& request, const UsualAnswer& usual) {
    return request.method == "POST" ? hook(usual) : usual();
  };
}

void check_submitted_once(Contest& contest, const Reply& reply, const char* ref) {
  CHECK_MESSAGE(reply.code == 0, reply.err);
  CHECK(reply.json()["ref"].text() == ref);
  CHECK(contest.judge.state().posts == 1);
  const Json remote = contest.pond_json({"show", "@1"})["remote"];
  CHECK(remote["ref"].text() == ref);
  CHECK(remote["time_ns"].integer() == 1'500'000);
}

// Kills `pond submit` at its request number `step`, before or after that has its effect. False if it made
// fewer.
bool kill_submit_at(Contest& contest, int step, bool after) {
  std::atomic<pid_t> pid = 0;
  contest.judge.state().hook = [&](const auto&, const UsualAnswer& usual) {
    if (--step != 0) return usual();
    if (after) usual();
    pid.wait(0);
    kill(pid, SIGKILL);
    return Contest::Answer{.dropped = true};
  };
  auto command = contest.submit_command();
  command.insert(command.begin(), pond_binary());
  Child child(contest.launch(command));
  pid = child.pid();
  pid.notify_all();
  while (!child.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  contest.judge.state().hook = nullptr;
  return child.finish().signal == SIGKILL;
}

}  // namespace

TEST_CASE("submit asks, follows the verdict, and the source comes back byte for byte") {
  Contest contest;
  const std::string code =
      Arena::twice("\t// a+b &c <d> &amp; %41 \"引号\" 'x' \f</code></pre>", "// " + std::string(20000, 'x'));
  const Contest::Words submit{"submit", "solution.cpp", "-p", "twice", "--json"};
  contest.write("solution.cpp", code);
  CHECK_CONTAINS(contest.online(submit, "y\n").err, "not Accepted here");
  contest.judge_function(code, {"--time-limit", "9s"});
  CHECK_CONTAINS(contest.online(submit, "y\n").err, "not Accepted here");
  REQUIRE(contest.judge_function(code).verdict == "Accepted");

  CHECK(contest.submit({"--dry-run"}).json()["sent"].boolean() == false);
  for (const char* answer : {"", "n\n"}) CHECK(contest.online(submit, answer).code == 2);
  CHECK(contest.judge.state().requests.size() == 1);  // the login

  contest.judge.state().next.views_until_final = 4;
  const Reply reply = contest.online(submit, "y\n");
  CHECK_CONTAINS(reply.err, "public");
  check_submitted_once(contest, reply, "duck:1");
  CHECK((contest.judge.state().entries.at(0).code == code));

  const Contest other;
  CHECK(other.pond({"pull", "duck:1", "--site", contest.judge.url()}).code == 0);
  CHECK((other.pond({"show", "duck:1", "--source"}).out == code));

  check_submitted_once(contest, contest.submit(), "duck:1");
  contest.judge.state().next.verdict = "Wrong Answer";
  CHECK(contest.submit({"--again"}).code == 1);
  CHECK(contest.judge.state().posts == 2);
}

TEST_CASE("a kill at any step ends with one POST and the right number") {
  for (const bool after : {false, true}) {
    int step = 1;
    for (;; ++step) {
      CAPTURE(step);
      Contest contest("1500ms");
      contest.judge.state().entries.push_back({"me", Arena::twice("")});  // the same code, from long ago
      contest.judge.state().next.views_until_final = 2;
      if (!kill_submit_at(contest, step, after)) break;
      const bool arrived = contest.judge.state().posts == 1;
      for (int i = 0; i < 11; ++i)
        contest.judge.state().entries.push_back({"me", fmt::format("int a{};", i)});
      check_submitted_once(contest, contest.submit(), arrived ? "duck:2" : "duck:13");
    }
    CHECK(step == 7);  // list, POST, list, match, poll, verdict
  }
}

TEST_CASE("a lost reply is never answered with a second POST") {
  Contest contest("1500ms");
  auto& entries = contest.judge.state().entries;
  SUBCASE("dropped, between two other submissions by the same account") {
    on_post(contest, [&](const UsualAnswer& usual) {
      entries.push_back({"me", "int before;"});
      usual();
      entries.push_back({"me", "int after;"});
      return Contest::Answer{.dropped = true};
    });
    check_submitted_once(contest, contest.submit(), "duck:2");
  }
  SUBCASE("the site goes down as it takes the code") {
    contest.judge.state().hook = [&](const auto&, const UsualAnswer& usual) {
      const auto answer = usual();
      return entries.empty() ? answer : Contest::Answer{.status = 502};
    };
    CHECK(contest.submit().code == 3);
    CHECK(contest.submit().code == 3);
    contest.judge.state().hook = nullptr;
    check_submitted_once(contest, contest.submit({"--again"}), "duck:1");
  }
  SUBCASE("the code never arrived") {
    on_post(contest, [](const UsualAnswer&) { return Contest::Answer{.status = 502}; });
    CHECK_CONTAINS(contest.submit().err, "it looks before it sends");
    contest.judge.state().hook = nullptr;
    check_submitted_once(contest, contest.submit(), "duck:1");
  }
  SUBCASE("the site says that it has the code, and does not list it") {
    contest.judge.state().next.user = "nobody";
    CHECK(contest.submit().code == 3);
    CHECK_CONTAINS(contest.submit().err, "--again");
    CHECK(contest.judge.state().posts == 1);
  }
}

TEST_CASE("two submits at once send one") {
  Contest contest;
  std::jthread second([&] { contest.submit(); });
  const Reply reply = contest.submit();
  second.join();
  check_submitted_once(contest, reply, "duck:1");
}

TEST_CASE("a refusal has its own message and a way on, and does not block a retry") {
  Contest contest;
  CHECK_CONTAINS(contest.submit({"--lang", "C++14"}).err,
                 "no such language; check --lang and the profile's languages (语言不存在)");
  contest.judge.state().expired = true;
  const Reply expired = contest.submit();
  CHECK(expired.code == 2);
  CHECK_CONTAINS(expired.err, "the session has expired; run `pond login` (请先登录)");
  CHECK_CONTAINS(expired.err, "upload .pond/upload-1.cpp");
  CHECK(read_file(contest / ".pond/upload-1.cpp") == Arena::twice(""));
  contest.log_in();
  check_submitted_once(contest, contest.submit(), "duck:1");
}

TEST_CASE("the source limit counts characters, and the profile names the site's problem") {
  Contest contest;
  contest.write("own.toml",
                fmt::format("source_limit = 120\n[languages]\n\"C++17\" = []\n[site]\nurl = \"{}\"\n"
                            "[site.problem_ids]\ntwice = \"77\"\n",
                            contest.judge.url()));
  const auto submit = [&](const std::string& code) {
    contest.write("solution.cpp", code);
    return contest.pond({"submit", "solution.cpp", "-p", "twice", "--force", "--yes", "--profile", "own.toml",
                         "--pause", "1ms"});
  };
  std::string code = "int a; //";
  for (int i = 0; i < 110; ++i) code += "鸭";
  CHECK_CONTAINS(submit(code + "x\n").err, "121 characters");
  CHECK_CONTAINS(submit("int a; // \xD1\xBC\xD7\xD3\n").err, "not UTF-8");
  contest.judge.state().next.problem = "77";
  CHECK(submit(code + "\n").code == 0);
  CHECK(contest.pond_json({"show", "duck:1"})["problem"].text() == "twice");
}

TEST_CASE("a verdict that is late is not stored until it is final") {
  Contest contest;
  contest.judge.state().next.views_until_final = 1'000'000;
  CHECK_CONTAINS(contest.submit({"--wait", "20ms"}).err, "pond pull duck:1");
  CHECK(contest.pond_json({"show", "duck:1"})["remote"]["time_ns"].is_null());
  contest.judge.state().entries[0].views_until_final = 0;
  check_submitted_once(contest, contest.submit(), "duck:1");
}

TEST_CASE("an edit of a rival's file is sent with credit") {
  Contest contest;
  contest.pond({"import", "solution.cpp", "-p", "twice", "--as", "duck:70", "--author", "alice"});
  contest.write("solution.cpp", Arena::twice("// mine"));
  CHECK(contest.submit().json()["node"].integer() == 2);
  const std::string sent = contest.judge.state().entries.at(0).code;
  CHECK_CONTAINS(sent, "// [1] alice, https://duck.ac/submission/70");
  CHECK(contest.pond({"show", "duck:1", "--source"}).out == sent);
  CHECK(contest.pond({"show", "@2", "--source"}).out == Arena::twice("// mine"));
}

}  // namespace pond::test
