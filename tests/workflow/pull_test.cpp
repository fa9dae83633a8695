// Pulling from both judges into one store, and the standing that follows.
#include "lineage/credit.hpp"
#include "lineage/names.hpp"
#include "tests/helpers/recording.hpp"
#include "tests/helpers/two_judges.hpp"

namespace pond::test {
namespace {

Submission stored_entry(const TwoJudges& judges, const char* name) {
  auto store = store_in(judges);
  const auto node = node_named(store, name);
  Submission submission = submissions_of(store, node).at(0);
  submission.cases = online_cases_of(store, node, submission.ref);
  return submission;
}

std::string ranked_refs(const TwoJudges& judges, const std::string& problem, const std::string& profile) {
  auto store = store_in(judges);
  std::string refs;
  for (const auto& node : rank_online(judges.workspace(), store, problem, profile, 10).nodes)
    refs += format_ref(node.remote->ref) + " ";
  return refs;
}

}  // namespace

TEST_CASE("Library Checker's results are read as it means them") {
  TwoJudges judges;
  judges.checker.state().entries = {
      {"a", "int a;", 29}, {"", "int b", 0, "CE"}, {"c", "int c;", 5000, "TLE"}, {"d", "int d;", 1, "AC", 1}};
  for (const char* name : {"yosupo:1", "Yosupo:002", "yosupo:3", "yosupo:4"}) judges.pull({name});

  const Submission accepted = stored_entry(judges, "yosupo:1");
  CHECK(accepted.result.verdict == "Accepted");
  CHECK(accepted.result.time_ns == 29'000'000);
  CHECK(accepted.result.memory_kb == 3072);
  CHECK(accepted.cases.at(0).detail == "1 token\n");
  const Submission broken = stored_entry(judges, "yosupo:2");
  CHECK(broken.author.empty());
  CHECK(broken.result.verdict == "Compile Error");
  CHECK(!broken.result.time_ns);
  CHECK(!broken.result.memory_kb);
  CHECK(broken.cases.at(0).detail == "main.cpp: error!");
  const OnlineResult skipped = stored_entry(judges, "yosupo:3").cases.at(1).result;
  CHECK(skipped.verdict == "Not Run");
  CHECK(!skipped.time_ns);
  CHECK(!stored_entry(judges, "yosupo:4").final);
  CHECK(judges.pond_json({"show", "yosupo:1"})["remote"]["sid"].integer() == 1);
}

TEST_CASE("each kind of bad reply from Library Checker has its own message") {
  TwoJudges judges;
  for (const char* name : {"yosupo:9", "yosupo:abc", "yosupo:99999999999"})
    CHECK_CONTAINS(message_of<InputError>([&] { judges.pull({name}); }), "has no submission");
  CHECK_CONTAINS(message_of<InputError>([&] { judges.pull({"other", "yosupo"}); }), "has no problem 'other'");
  CHECK_CONTAINS(message_of<InputError>([&] { judges.pull({"yosupo:1", "duck"}); }),
                 "for the judge duck, not yosupo");
  const std::pair<HttpAnswer, const char*> replies[] = {
      {{200, "<html><div id=root>"}, "the address of the API"},
      {{200, R"({"overview": {"id": 1, "problem_na)"}, "truncated"},
      {{200, R"({"overview": {"id": 1}})"}, "no 'problem_name'"},
      {{403, "<title>Just a moment...</title>"}, "challenge"},
      {{400, "bad id\n"}, "HTTP 400 ('bad id')"}};
  for (const auto& reply : replies) {
    judges.checker.state().hook = [&reply](const auto&, const auto&) { return reply.first; };
    CHECK_CONTAINS(message_of<ToolError>([&] { judges.pull({"yosupo:1"}); }), reply.second);
  }
  CHECK(!fs::exists(judges.workspace().store_file()));
}

TEST_CASE("on Library Checker the newer of two equal times ranks first") {
  TwoJudges judges;
  auto& entries = judges.checker.state().entries;
  entries = {{"old", "int a;", 16}, {"me", "int b;", 16}, {"slow", "int c;", 17}, {"me", "int d;", 1, "WA"}};
  entries[0].is_latest = false;
  CHECK(judges.pull({.what = "ok", .profile = "yosupo", .account = "me"}).nodes.size() == 4);
  Standing standing = judges.standing("ok", "me");
  CHECK(standing.threshold_ns == 16'000'000);
  CHECK(standing.ahead == true);
  CHECK(standing.rival.value().outdated);

  entries.push_back({"", "int e;", 16});
  judges.pull({"ok"});  // the store knows which judge the problem is on
  standing = judges.standing("ok", "me");
  CHECK(standing.rival.value().ref.id == "5");
  CHECK(standing.ahead == false);
  CHECK(ranked_refs(judges, "ok", "") == "yosupo:5 yosupo:2 yosupo:1 yosupo:3 ");
}

TEST_CASE("one store holds the same id of two judges, and of two sites") {
  TwoJudges judges;
  LoopbackJudge other;
  judges.duck.state().entries = {{.user = "a", .code = "int a;", .time = "3 ms", .problem = "ok"}};
  judges.checker.state().entries = {{"b", "int b;", 2}};
  other.state().entries = {{.user = "c", .code = "int c;", .time = "1 ms", .problem = "ok"},
                           {.user = "d", .code = "// duck:1\nint d;", .time = "9 ms", .problem = "ok"}};
  const auto on_duck = judges.pull({"duck:1"}).node, on_checker = judges.pull({"yosupo:1"}).node;
  CHECK(on_duck != on_checker);
  CHECK(judges.standing("ok", "me", "duck").rival.value().author == "a");
  CHECK(judges.standing("ok", "me", "yosupo").rival.value().author == "b");
  CHECK(ranked_refs(judges, "ok", "duck") == "duck:1 ");

  const Pulled elsewhere = judges.pull({.what = "duck:2", .site = {other.url()}, .ancestors = true});
  REQUIRE(elsewhere.nodes.size() == 2);
  CHECK(elsewhere.nodes[1].author == "c");
  CHECK(elsewhere.nodes[0].parents == std::vector{elsewhere.nodes[1].id});
  CHECK(judges.standing("ok", "me", "duck").rival.value().author == "c");
  CHECK(standing_on(judges.workspace(), {"ok", "", "me", judges.duck.url(), {.profile = "duck"}})
            .rival.value()
            .author == "a");
  CHECK_CONTAINS(message_of<InputError>([&] { stored_entry(judges, "duck:1"); }),
                 "duck:1 is on several sites; name its node: @1 on");
}

TEST_CASE("links to either judge are citations, and come back in the references") {
  TwoJudges judges;
  judges.checker.state().entries = {{"a", "int a;"},
                                    {"b",
                                     "// a, https://judge.yosupo.jp/submission/1: the I/O\n// c, "
                                     "https://duck.ac/submission/1: the loop\nint b;"}};
  const Pulled pulled = judges.pull({.what = "yosupo:2", .ancestors = true});
  CHECK(pulled.nodes.size() == 2);
  CHECK(pulled.nodes.at(0).parents.size() == 2);
  CHECK(judges.duck.state().requests.empty());

  judges.write("profiles/yosupo.toml", read_file(judges.workspace().installed("profiles") / "yosupo.toml"));
  judges.import("// yosupo:7 duck:7\nint e;\n", {.ref = "yosupo:8", .author = "e"});
  judges.write("page.txt", "int mine;\n");
  const std::string file = judges.pond({"gen", "page.txt", "-p", "ok", "--profile", "yosupo"}).out;
  CHECK_CONTAINS(file,
                 "// [1] e, https://judge.yosupo.jp/submission/8: the code that this builds on\n// Inherited "
                 "credit:\n// - yosupo:7\n// - duck:7\n");
  judges.write("other.cpp", "int a;  // yosupo:7\nint b;  // unroll:7\n");
  CHECK_CONTAINS(judges.pond({"gen", "other.cpp", "--strip-comments"}).out, "int a;  // yosupo:7\nint b;\n");
}

TEST_CASE("pull refreshes what the site has rejudged") {
  TwoJudges judges;
  auto& entries = judges.duck.state().entries;
  entries = {{"hacked", "int a;", "1 ms"},
             {"rival", "int b;", "2 ms"},
             {"me", "int c;", "3 ms"},
             {"me", "int d;", "4 ms", "Wrong Answer"}};
  judges.pull({.what = "twice", .account = "me"});
  CHECK(judges.standing("twice", "me").rival.value().author == "hacked");

  entries[0].verdict = "Wrong Answer";  // it leaves the board
  entries[1].time = "2.5 ms";
  entries[3].verdict = "Accepted";  // only the account's list shows it
  judges.pull({.what = "twice", .board_only = true});
  judges.pull({.what = "twice", .account = "me"});
  CHECK(judges.standing("twice", "me").rival.value().author == "rival");
  CHECK(stored_entry(judges, "duck:1").result.verdict == "Wrong Answer");
  CHECK(stored_entry(judges, "duck:2").cases.at(0).result.time_ns == 2'500'000);
  CHECK(stored_entry(judges, "duck:4").result.verdict == "Accepted");

  judges.duck.state().requests.clear();
  judges.pull({.what = "twice", .account = "me"});
  CHECK(judges.duck.state().requests.size() == 3);  // the board and the list
}

TEST_CASE("accounts that differ in letter case are two") {
  TwoJudges judges;
  judges.duck.state().entries = {{"Me", "int a;", "1 ms"}, {"me", "int b;", "2 ms"}};
  judges.pull({"twice"});
  const Standing standing = judges.standing("twice", "me");
  CHECK(standing.mine.value().ref.id == "2");
  CHECK(standing.rival.value().author == "Me");
}

TEST_CASE("standing allows for the rounding of duck.ac's times") {
  TwoJudges judges;
  const auto standing_with = [&](const char* mine) {
    judges.duck.state().entries = {{"rival", "int a;", "8.412 s"}, {"me", "int b;", mine}};
    judges.pull({"twice"});
    return judges.standing("twice", "me");
  };
  // The rival's true time is 8.4115 s to 8.4125 s, so the true threshold is 8.327386 s to 8.328376 s.
  CHECK(standing_with("8.326 s").threshold_ns == 8'327'386'000);
  CHECK(standing_with("8.326 s").ahead == true);
  CHECK(!standing_with("8.327 s").ahead.has_value());
  CHECK(!standing_with("8.328 s").ahead.has_value());
  CHECK_CONTAINS(judges.pond({"standing", "twice", "-u", "me"}).out, "cannot tell who is ahead");
  CHECK(standing_with("8.329 s").ahead == false);
}

}  // namespace pond::test
