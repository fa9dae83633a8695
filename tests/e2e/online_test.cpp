// login, pull and standing, and how every request behaves.
#include <fmt/format.h>

#include "lineage/submissions.hpp"
#include "tests/helpers/contest.hpp"
#include "tests/helpers/recording.hpp"

namespace pond::test {

TEST_CASE("login keeps only the cookie, privately") {
  Contest contest;
  const Reply reply =
      contest.online({"login", "-v", "--json"}, fmt::format("me\n{}\n", LoopbackJudge::password));
  const fs::path file = reply.json()["file"].text().value();
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(!is_within(file, contest.path()));
  CHECK(!fs::exists(contest / ".pond"));
  CHECK(read_file(file).find(LoopbackJudge::password) == std::string::npos);
  std::string said = reply.out + reply.err + contest.submit({"-v"}).err;
  said += read_file(contest / ".pond/lineage.db");
  for (const char* secret : {LoopbackJudge::password, LoopbackJudge::cookie})
    CHECK(said.find(secret) == std::string::npos);

  const Reply wrong = contest.online({"login", "me"}, "guess\n");
  CHECK(wrong.code == 2);
  CHECK_CONTAINS(wrong.err, "wrong name or password (用户名或密码错误)");
  CHECK_CONTAINS(contest.online({"login", "--cookie"}, "stale\n").err, "does not know that session");
  CHECK_CONTAINS(
      contest.online({"login", "--cookie"}, fmt::format("sessionid={}\n", LoopbackJudge::cookie)).out,
      "as me");

  LoopbackJudge other;
  contest.pond({"pull", "duck:1", "--site", other.url()});
  CHECK(other.state().requests.at(0).cookie.empty());
  CHECK(other.state().requests.at(0).user_agent.starts_with("pond"));
}

TEST_CASE("a redirect never reaches another site") {
  Contest contest;
  LoopbackJudge other;
  contest.always_answer({.status = 307, .headers = {{"Location", other.url() + "/user/do_login"}}});
  for (const Reply& reply : {contest.log_in(), contest.online({"pull", "duck:1"}), contest.submit()})
    CHECK_CONTAINS(reply.err, "does not follow");
  CHECK(other.state().requests.empty());
  contest.always_answer({.status = 302, .headers = {{"Location", "/again"}}});
  CHECK(contest.online({"pull", "duck:1"}).code == 3);
}

TEST_CASE("TLS is verified" * doctest::skip(!find_program("openssl"))) {
  Playground playground;
  REQUIRE(playground
              .run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=judge",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"})
              .code == 0);
  LoopbackJudge judge(playground / "cert.pem", playground / "key.pem");
  const auto log_in = [&] {
    return playground.pond({"login", "me", "--site", judge.url()}, LoopbackJudge::password);
  };
  CHECK_CONTAINS(log_in().err, "certificate");
  CHECK(judge.state().requests.empty());
  playground.set_variable("CURL_CA_BUNDLE", "");  // the same as unset
  CHECK_CONTAINS(log_in().err, "SSL certificate problem");
  playground.set_variable("CURL_CA_BUNDLE", playground / "cert.pem");
  CHECK(log_in().code == 0);
}

TEST_CASE("each kind of bad reply has its own message") {
  Contest contest;
  const Reply missing = contest.online({"pull", "duck:9"});
  CHECK(missing.code == 2);
  CHECK_CONTAINS(missing.err, "has no submission 9 (找不到此页面)");
  CHECK_CONTAINS(contest.online({"pull", "other"}).err, "has no problem 'other'");

  const std::string challenge = "<html><title>Just a moment...</title></html>";
  const std::pair<Contest::Answer, const char*> replies[] = {
      {{200, challenge}, "challenge"},
      {{503, challenge}, "challenge"},
      {{200, "<html><title>\x1b[2J\xC2\x9B新版</title></html>"}, "layout may have changed"},
      {{200, "<html><table><tr><th>状态"}, "truncated"},
      {{200, std::string(9 << 20, ' ')}, "larger than 8 MB"},
      {{429, "", {{"Retry-After", "3600"}}}, "a wait of 3600 s"},
      {{.dropped = true}, "no whole reply"}};
  for (const auto& [answer, words] : replies) {
    contest.always_answer(answer);
    const Reply reply = contest.online({"pull", "duck:1"});
    CHECK(reply.code == 3);
    CHECK_CONTAINS(reply.err, words);
    CHECK_CONTAINS(reply.err, "pond import");
    CHECK(reply.err.find_first_of("\x1b\x9B") == std::string::npos);
  }
  CHECK(!fs::exists(contest / ".pond"));
}

TEST_CASE("reads back off on 429 and 5xx, and odd fields stay as they are") {
  Contest contest;
  contest.judge.state().entries = {
      {"eve\xC2\x9B"
       "2J",
       "int a;", "quick", "Judge Napping"}};
  contest.judge.state().hook = [count = 0](const auto&, const auto& usual) mutable {
    return ++count > 2 ? usual() : Contest::Answer{.status = count == 1 ? 429 : 500};
  };
  CHECK_CONTAINS(contest.online({"pull", "duck:1"}).out, "eve?2J");
  const Json remote = contest.pond_json({"show", "duck:1"})["remote"];
  CHECK(remote["verdict"].text() == "Judge Napping");
  CHECK(remote["time_ns"].is_null());
}

TEST_CASE("pull follows citations up to a count, and never waits") {
  Contest contest;
  contest.judge.state().entries = {
      {"a", "int a;"},
      {"b", "// https://duck.ac/submission/1 https://duck.ac/submission/99\nint b;"},
      {"c", fmt::format("// {}/submission/2\nint c;", contest.judge.url()), "1 ms", "Accepted", 1}};
  const auto sources = [&] { return contest.pond_json({"sql", "SELECT * FROM sources"}).items().size(); };
  const Reply first = contest.online({"pull", "duck:3", "--ancestors", "--limit", "1", "--json"});
  CHECK(first.json()["node"].integer() == 1);
  CHECK(first.json()["nodes"].items().at(0)["remote"]["verdict"].is_null());
  CHECK(sources() == 2);
  CHECK_CONTAINS(contest.online({"pull", "duck:3", "--ancestors"}).err, "no submission 99");
  CHECK(sources() == 3);
  const Json node = contest.pond_json({"show", "duck:3"});
  CHECK(node["chain"].items().at(0)["author"].text() == "a");
  CHECK(node["remote_gain"]["change"].number().value() == doctest::Approx(-1.0 / 3));
  CHECK(node["runs"].items().empty());
}

TEST_CASE("pull reads the board and all pages, and standing gives the threshold") {
  Contest contest;
  CHECK(contest.online({"pull", "twice"}).code == 0);
  auto& entries = contest.judge.state().entries;
  entries = {{"rival", "int r;", "479.360276 ms"},
             {"me", "int best;", "479.955683 ms"},
             {"me", "int w;", "1 ms", "Wrong Answer"}};
  for (int i = 0; i < 20; ++i) entries.push_back({"me", fmt::format("int a{};", i), "500 ms"});
  CHECK(contest.online({"pull", "twice", "--json"}).json()["nodes"].items().size() == 23);
  contest.judge.state().requests.clear();
  contest.online({"pull", "twice"});
  CHECK(contest.judge.state().requests.size() == 5);  // the board and the list, but no source twice

  const std::string text = contest.pond({"standing", "twice"}).out;
  for (const char* figure : {"479.955683 ms", "479.360276 ms", "474.567673 ms", "5.388 ms", "1.123%"})
    CHECK_CONTAINS(text, figure);
  CHECK(contest.pond_json({"standing", "twice"})["ahead"].boolean() == false);
  CHECK(contest.pond_json({"standing", "twice", "--user", "rival"})["ahead"].boolean() == true);
  CHECK(contest.pond_json({"best", "twice"}).items().at(0)["author"].text() == "rival");
}

TEST_CASE("standing estimates from nodes that have both times") {
  const Playground playground;
  auto store = store_in(playground);
  const auto add_pair = [&](int64_t local, int64_t online, const char* machine) {
    const std::string text = fmt::format("int a{};", online);
    record_submission(
        store,
        {.ref = {"duck", std::to_string(online)},
         .author = "me",
         .source = text,
         .final = true,
         .result = {"Accepted", 100, online}},
        lineage::SubmissionPlace{.node = add_judged(store, text, official_run(local, machine))});
  };
  add_pair(1000, 9000, "there");
  add_pair(1000, 1900, "here");
  add_pair(1000, 2000, "here");
  add_judged(store, "int b;", official_run(500));
  CHECK_CONTAINS(playground.pond({"standing", "p", "-u", "me"}).out, "too little data");
  add_pair(1000, 2400, "here");
  const Json estimate = playground.pond_json({"standing", "p", "@4", "-u", "me"})["estimate"];
  CHECK(estimate["time_ns"].integer() == 1000);
  CHECK(estimate["low_ns"].integer() == 950);
  CHECK(estimate["high_ns"].integer() == 1200);
  CHECK_CONTAINS(playground.pond({"standing", "p"}).err, "--user");
}

TEST_CASE("standing shows an entry without its spikes, and does not scale by a spiked time") {
  constexpr int64_t ms = 1'000'000;
  const Playground playground;
  auto store = store_in(playground);
  for (const int id : {1, 2, 3}) {
    const std::string text = fmt::format("int a{};", id);
    const auto row = [](int64_t time_ns) { return OnlineResult{"Accepted", {}, time_ns}; };
    record_submission(
        store,
        {.ref = {"yosupo", std::to_string(id)},
         .author = "me",
         .source = text,
         .final = true,
         .result = row(21 * ms),
         .cases = {{"example_00", row(ms)}, {"max_00", row(12 * ms)}, {"max_01", row(21 * ms)}}},
        lineage::SubmissionPlace{.node = add_judged(store, text, official_run(24 * ms))});
  }
  add_judged(store, "int b;", official_run(20 * ms));
  const Json standing = playground.pond_json({"standing", "p", "-u", "me"});
  CHECK(standing["best"]["time_ns"].integer() == 21 * ms);
  CHECK(standing["best"]["without_spikes"]["time_ns"].integer() == 12 * ms);
  CHECK(standing["estimate"]["time_ns"].integer() == 10 * ms);
  CHECK_CONTAINS(playground.pond({"standing", "p", "-u", "me"}).out, "an estimate: max_01 looks spiked");
}

}  // namespace pond::test
