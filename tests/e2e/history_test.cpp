// log, show, best, note, search, tag and sql.
#include <fmt/format.h>

#include "lineage/experiments.hpp"
#include "tests/helpers/judging.hpp"
#include "tests/helpers/recording.hpp"

namespace pond::test {
namespace {

//  @1 - @2 - @4 (also from @3) - @5 (on another machine)
//    \- @3 (wrong)
struct SmallHistory : Playground {
  SmallHistory() {
    auto store = store_in(*this);
    add_judged(store, "int a; // 循环展开\n// by 100% more\n", official_run(1000), {}, "=1+1, \"first\"");
    add_judged(store, "int b; /* _mm_Prefetch */", official_run(800), {1});
    add_judged(store, "int c;", official_run(10, "here", Verdict::wrong_answer), {1});
    add_judged(store, "int d;", official_run(600), {2, 3}, "\x1b[2Jmerged");
    add_judged(store, "int e;", official_run(50, "there"), {4});
  }

  std::string ids(const std::vector<std::string>& command) const { return ids_in(pond_json(command)); }
};

}  // namespace

TEST_CASE("judging an edited kernel links it to the kernel's last node") {
  const Arena arena;
  const auto judge = [&](int version, const std::vector<std::string>& options = {}) {
    return arena.judge_program(
        fmt::format("extern \"C\" int puts(const char*);\nint main() {{ puts(\"ok\"); }}  // {}\n", version),
        options);
  };
  const auto parents = [&](const char* node) { return ids_in(arena.pond_json({"show", node})["parents"]); };
  judge(1);
  judge(2);
  CHECK(parents("@2") == "1");

  CHECK(judge(1).json["node"].integer() == 1);  // coming back adds a run, and no edge
  CHECK(parents("@1").empty());
  CHECK(arena.pond_json({"show", "solution.cpp"})["runs"].items().size() == 2);
  judge(3);
  CHECK(parents("@3") == "1");
  arena.write("1.cpp", arena.pond({"show", "@1", "--source"}).out);
  arena.write("2.cpp", arena.pond({"show", "@2", "--source"}).out);
  judge(4, {"--parent", "2.cpp", "--parent", "1.cpp"});
  CHECK(parents("@4") == "2 1");

  for (const char* parent : {"2.cpp", "1.cpp"}) {
    const JudgeReply refused = judge(1, {"--parent", parent});
    CHECK(refused.reply.code == 2);
    CHECK_CONTAINS(refused.message, "cycle");
  }
  CHECK(parents("@1").empty());

  CHECK(arena.pond({"note", "@2", "--dead-end", "--figure", "+7.5%", "spills", "L2"}).code == 0);
  const Reply again = judge(5).reply;
  CHECK_CONTAINS(again.out + again.err, "dead end (the same as @2): spills L2 (+7.5%)");
}

TEST_CASE("log draws the graph, and filters it") {
  const SmallHistory history;
  const std::string graph = history.pond({"log"}).out;
  for (const char* row : {"\n●    @5", "\n●─╮  @4", "\n│ ●  @3", "\n●─┤  @2", "\n  ●  @1", "-25.00%"})
    CHECK_CONTAINS(graph, row);
  CHECK(graph.find('\x1b') == std::string::npos);

  CHECK(history.ids({"log", "P", "-n", "2"}) == "5 4");
  CHECK(history.ids({"log", "--ancestors", "@3"}) == "3 1");
  CHECK(history.ids({"log", "--descendants", "@2"}) == "5 4 2");
  CHECK(history.ids({"log", "--descendants", "@2", "--ancestors", "@4"}) == "4 2");
  CHECK(history.ids({"log", "--verdict", "wa"}) == "3");
  CHECK(history.ids({"log", "--author", "ME"}) == "5 4 3 2 1");
  CHECK(history.ids({"log", "--author", "you"}).empty());
  CHECK(history.pond({"log", "--verdict", "great"}).code == 2);
  CHECK(history.pond({"log", "nothing"}).code == 2);

  CHECK_CONTAINS(history.pond({"log", "--csv"}).out, ",\"'=1+1, \"\"first\"\"\",");
  const std::string dot = history.pond({"log", "--dot"}).out;
  CHECK_CONTAINS(dot, "n2 -> n4 [label=\"-25.00% (unpaired)\"]");
  CHECK_CONTAINS(dot, "\\\"first\\\"");
}

TEST_CASE("best ranks accepted official runs on one machine") {
  const SmallHistory history;
  CHECK(history.ids({"best", "p"}) == "5");
  CHECK(history.ids({"best", "p", "--online"}).empty());
  CHECK(history.pond({"best", "p", "--machine", "elsewhere"}).code == 2);

  auto store = store_in(history);
  JudgeResult unofficial = official_run(1);
  unofficial.official = false;
  add_judged(store, "int f;", unofficial);
  add_run(store, 1, unofficial, "");
  CHECK(history.ids({"best", "p", "--machine", "here"}) == "4 2 1");

  for (const int time : {100, 900}) add_run(store, 2, official_run(time), "");  // the median stays 800
  add_run(store, 1, official_run(1, "here", Verdict::runtime_error), "");
  const Json ranking = history.pond_json({"best", "p"});
  CHECK(ids_in(ranking) == "4 2");
  CHECK(ranking.items().at(1)["time_ns"].integer() == 800);
}

TEST_CASE("show gives the chain of gains, and never compares across machines") {
  const SmallHistory history;
  auto store = store_in(history);
  add_comparison(store, lineage::Comparison{.a = 2,
                                            .b = 4,
                                            .setting = {.machine = "here"},
                                            .ratio = Ratio{0.75, 0.74, 0.76, 40},
                                            .identical_output = true});
  const Json node = history.pond_json({"show", "@4"});
  CHECK(ids_in(node["chain"]) == "1 2 4");
  CHECK(node["gain"]["change"].number().value() == doctest::Approx(-0.4));
  CHECK(node["remote"].is_null());
  CHECK_CONTAINS(history.pond({"show", "@2"}).out, "0.7400 to 0.7600");
  CHECK(history.pond_json({"show", "@5"})["change"].is_null());
  CHECK(history.pond_json({"show", "@5"})["gain"].is_null());
  CHECK_CONTAINS(history.pond({"show", "4"}).err, "write @4");
}

TEST_CASE("search finds notes, messages and comments, literally") {
  const SmallHistory history;
  CHECK_CONTAINS(history.pond({"note", "@2", "--dead-end", "缓存冲突 NEAR(x)"}).out,
                 "-20.00% (unpaired) against @1");
  for (const char* text : {"展开", "循环展开 by", "0% m", "=1", "\"first\"", "FIRST"})
    CHECK(history.ids({"search", text}) == "1");
  for (const char* text : {"prefetch", "_", "缓", "near(x"}) CHECK(history.ids({"search", text}) == "2");
  CHECK(history.ids({"search", "%"}) == "2 1");
  CHECK(history.ids({"search", "int a"}).empty());
  CHECK(history.pond({"search", " "}).code == 2);
}

TEST_CASE("a tag names one node") {
  const SmallHistory history;
  history.pond({"tag", "@1", "Champion"});
  CHECK_CONTAINS(history.pond({"tag", "@4", "@champion"}).err, "moved");
  CHECK(history.pond_json({"show", "@CHAMPION"})["id"].integer() == 4);
  CHECK(history.ids({"log", "--tag", "champion"}) == "4");
  CHECK_CONTAINS(history.pond({"show", "@champoin"}).err, "did you mean @champion");
  for (const char* name : {"12", "a:b", "a b"}) CHECK(history.pond({"tag", "@1", name}).code == 2);
  CHECK(history.pond({"tag", "--delete", "champion"}).code == 0);
  CHECK(history.pond_json({"tag"}).dump() == "[]");
}

TEST_CASE("sql reads, and changes nothing") {
  const SmallHistory history;
  CHECK(
      history.ids({"sql", "SELECT node AS id FROM timings WHERE machine = 'here' ORDER BY time_ns; -- ok"}) ==
      "4 2 1");
  CHECK(history.pond({"sql", "--csv", "SELECT -1 AS a, NULL AS b, '-x' AS c"}).out == "a,b,c\n-1,,'-x\n");
  const std::string before = read_file(history / ".pond/lineage.db");
  for (const char* query :
       {"DELETE FROM run", "DROP VIEW runs", "SELECT 1; DELETE FROM run", "ATTACH 'new.db' AS new",
        "VACUUM INTO 'new.db'", "PRAGMA user_version = 9", "PRAGMA journal_mode = WAL",
        "CREATE TEMP TABLE t (a)", "SELECT 1; SELECT 2", "SELECT nothing"})
    CHECK_MESSAGE(history.pond({"sql", query}).code == 2, std::string(query));
  CHECK((read_file(history / ".pond/lineage.db") == before));
  CHECK(!fs::exists(history / "new.db"));
}

TEST_CASE("every view and column is documented") {
  const Playground playground;
  const std::string manual = read_file(test_file("../docs/reference/schema.md"));
  const auto views = playground.pond_json({"sql"}).items();
  CHECK(views.size() > 10);
  for (const Json& view : views)
    CHECK_CONTAINS(manual, fmt::format("| `{}` | `{}` |", *view["view"].text(), *view["columns"].text()));
}

}  // namespace pond::test
