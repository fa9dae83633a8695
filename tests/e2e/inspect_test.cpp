#include <cstdlib>
#include <map>

#include "inspect/throughput.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

// Line 3 is a chain of multiplications, and line 5 walks 1 MB: past the judge's L2, and within its L3.
const std::string two_loops = Arena::twice("chain(a[0]); walk();", R"(volatile char lines[1 << 20];
__attribute__((noipa)) int chain(unsigned x) {
  for (int i = 0; i < 20000000; ++i) x = x * x + 1;
  return x; }
__attribute__((noipa)) int walk() { for (int i = 0; i < 10 << 20; i += 64) lines[i & 0xFFFFF] = 1; return 0; })");

TEST_CASE("inspect finds the hot loop, its line and its model" * doctest::skip(!find_llvm_mca())) {
  const Arena arena;
  arena.write("k.cpp", two_loops);
  const Json loop =
      arena.pond_json({"inspect", "k.cpp", "-p", "twice", "--budget", "1ms", "--no-counts"})["loops"]
          .items()
          .at(0);
  CHECK_CONTAINS(*loop["function"].text(), "chain");
  CHECK(loop["line"].integer() == 3);
  CHECK(loop["spills"].integer() == 0);
  CHECK(loop["model"]["cpu"].text() == "skylake");
  CHECK(*loop["model"]["cycles"].number() == doctest::Approx(4).epsilon(0.05));  // the latencies, 3 and 1
  CHECK_CONTAINS(arena.pond({"inspect", "k.cpp", "-p", "twice", "--budget", "1ms", "--no-counts"}).out,
                 "x = x * x + 1");
}

TEST_CASE("inspect of two sources ends with where the difference went, and pairs their loops") {
  const Arena arena;
  std::vector<std::string> arguments{"inspect",
                                     test_file("cases/inspect/good.cpp"),
                                     test_file("cases/inspect/planted.cpp"),
                                     "-p",
                                     "ok",
                                     "--profile",
                                     "yosupo",
                                     "--budget",
                                     "1ms",
                                     "--no-counts",
                                     "--loops",
                                     "1"};
  const Reply reply = arena.pond(arguments);
  CHECK(reply.code == 0);
  CHECK_CONTAINS(reply.out, "\nWhere the difference went\nA takes ");
  const Json report = arena.pond_json(arguments);
  CHECK(*report["ratio"].number() > 0);
  REQUIRE(report["loops"].items().size() == 1);
  const Json pair = report["loops"].items()[0];
  CHECK(pair["a"]["function"].text() == pair["b"]["function"].text());
  double parts_ns = 0;
  for (const Json& part : report["parts"].items()) parts_ns += *part["b_ns"].number();
  CHECK(parts_ns == doctest::Approx(*report["b"]["time_ns"].number()).epsilon(0.001));
}

TEST_CASE("--cache counts misses in the judge's caches" * doctest::skip(!find_program("valgrind"))) {
  const Arena arena;
  arena.write("k.cpp", two_loops);
  const Json report = arena.pond_json({"inspect", "k.cpp", "-p", "twice", "--cache", "--budget", "1ms"});
  REQUIRE_MESSAGE(!report["cache"].is_null(), report["skipped"].dump());
  const Json worst = report["cache"]["places"].items().at(0);
  CHECK(worst["line"].integer() == 5);
  const auto misses = worst["misses"].items();
  constexpr double lines = (1 << 20) / 64.0;
  CHECK(*misses.at(0).number() == doctest::Approx(10 * lines).epsilon(0.01));
  CHECK(*misses.at(1).number() == doctest::Approx(10 * lines).epsilon(0.01));
  CHECK(*misses.at(2).number() <= 1.01 * lines);
  const Json chain = report["loops"].items().at(0);
  CHECK(*chain["passes"].number() * (*chain["instructions"].number()) >=
        2 * 20'000'000);  // however it is unrolled
  CHECK(*chain["measured_cycles"].number() > 0);
  CHECK(*chain["branch_misses"].number() < 100);
  CHECK(*report["breakdown"]["floor_ns"].number() > 0);
}

TEST_CASE("a whole process is accounted for by the user's lines, and the report and standing show it") {
  const Arena arena;
  arena.write("fill.hpp", R"(inline void fill(volatile char* bytes, int count) {
  for (int at = 0; at < count; at += 4096) bytes[at] = 1; })");
  arena.write("main.cpp", R"(#include <cstdio>
#include <thread>
#include "fill.hpp"
char table[32 << 20], text[32];
void format() { for (int i = 0; i < 100000; ++i) snprintf(text, sizeof text, "%d", i); }
int main() {
  fill(table, sizeof table);
  std::thread(format).join();
  puts("ok"); })");
  const Reply reply = arena.pond({"inspect", "main.cpp", "-p", "ok", "--profile", "yosupo", "--budget", "1ms",
                                  "--no-counts", "--short", "--json"});
  CHECK(reply.out.size() <= 3072);
  const Json report = reply.json(), breakdown = report["breakdown"];
  std::map<std::string, double> parts;
  double total_ns = 0;
  for (const Json& part : breakdown["parts"].items()) {
    parts[*part[part.has("function") ? "function" : "name"].text()] = *part["time_ns"].number();
    total_ns += *part["time_ns"].number();
  }
  CHECK(total_ns == doctest::Approx(*report["time_ns"].number()).epsilon(0.001));
  for (const char* name : {"start", "page_faults", "snprintf", "exit"}) CHECK_MESSAGE(parts[name] > 0, name);
  std::map<std::string, int64_t> advised_lines;
  for (const Json& advice : report["advice"].items()) {
    if (advice["file"].is_null()) continue;
    CHECK(advice["file"].text() == "main.cpp");
    advised_lines[*advice["kind"].text()] = *advice["line"].integer();
  }
  CHECK(advised_lines["library_output"] == 5);
  if (*breakdown["page_faults"].number() > 8000)
    CHECK(advised_lines["page_faults"] == 7);  // no huge pages by default

  CHECK(arena.pond_json({"standing", "ok", "-u", "me", "--profile", "yosupo"})["floor_ns"].integer() ==
        breakdown["floor_ns"].integer());
  REQUIRE(arena.pond({"report", "-o", "page.html"}).code == 0);
  for (const char* mark : {"<rect class=\"page_faults\"", "<title>floor: "})
    CHECK_CONTAINS(read_file(arena / "page.html"), mark);
}

TEST_CASE("a crash's place is in the JSON as a file and a line") {
  const Arena arena;
  const Json judged =
      arena.judge_program("int main() {\n  *static_cast<volatile int*>(nullptr) = 1;\n}").first_case;
  const Json inspected = arena.pond_json({"inspect", "solution.cpp", "-p", "ok", "--short"});
  for (const Json& crash : {judged, inspected}) {
    CHECK(crash["file"].text() == "solution.cpp");
    CHECK(crash["line"].integer() == 2);
  }
}

TEST_CASE("a valgrind in any folder runs, and what it cannot run is no fault of the solution" *
          doctest::skip(!find_program("valgrind"))) {
  Arena arena;
  arena.write("tools/libexec/valgrind/start", "exec " + find_program("valgrind")->string() + " \"$@\"\n");
  const fs::path script = arena.write(
      "tools/bin/valgrind", "#!/bin/sh\n. " + (arena / "tools/libexec/valgrind/start").string() + "\n");
  fs::permissions(script, fs::perms::owner_all);
  arena.set_variable("PATH", script.parent_path().string() + ":" + std::getenv("PATH"));
  // No valgrind runs `enter` with a nesting level, which every x86-64 CPU has.
  arena.write("enter.cpp", R"(#include <cstdio>
asm(".text; nest: enter $0, $1; leave; ret");
extern "C" void nest();
int main() { nest(); puts("ok"); })");
  const Reply reply =
      arena.pond({"inspect", "enter.cpp", "-p", "ok", "--profile", "yosupo", "--budget", "1ms"});
  CHECK(reply.code == 0);
  CHECK_CONTAINS(reply.out, "valgrind cannot run enter");
}

}  // namespace
}  // namespace pond::test
