// What goes wrong on this machine is never the solution's verdict.
#include <list>

#include "history/resolve.hpp"
#include "judge_sim/run/case_run.hpp"
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/judging.hpp"
#include "workspace/build.hpp"

namespace pond::test {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool needs_all_addresses = true;
#else
constexpr bool needs_all_addresses = false;
#endif

const std::string prints_ok = "#include <cstdio>\nint main() { puts(\"ok\"); }\n";

Reply judge_under_ulimit(const Arena& arena, const std::string& limit, const std::string& profile) {
  return arena.run({"bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash", pond_binary(), "judge",
                    "solution.cpp", "-p", "ok", "--runs", "1", "--profile", profile, "--memory-limit",
                    "1GB"});
}

void check_no_verdict(const Arena& arena, const Reply& reply, const char* cause) {
  CHECK_MESSAGE(reply.code == 3, reply.out, reply.err);
  CHECK_CONTAINS(reply.err, cause);
  CHECK(arena.pond_json({"log"}).items().empty());
}

}  // namespace

TEST_CASE("a hard limit on the stack gives no verdict, unless the solution fits it") {
  const Arena arena;
  arena.write("solution.cpp",
              "#include <cstdio>\nint main() { volatile char big[32 << 20]; big[0] = 1; puts(\"ok\"); }");
  for (const char* profile : {"duck", "local"})
    check_no_verdict(arena, judge_under_ulimit(arena, "-s 8192", profile), "ulimit -Hs");
  arena.write("solution.cpp", prints_ok);
  for (const char* profile : {"duck", "local"})
    CHECK(judge_under_ulimit(arena, "-s 8192", profile).code == 0);
}

TEST_CASE("a hard limit on addresses gives no verdict" * doctest::skip(needs_all_addresses)) {
  const Arena arena;
  arena.write("solution.cpp",
              "#include <cstdio>\nint main() { char* volatile big = new char[900 << 20]; puts(\"ok\"); }");
  for (const char* profile : {"duck", "local"})
    check_no_verdict(arena, judge_under_ulimit(arena, "-v 800000", profile), "ulimit -Hv");
}

TEST_CASE("a compiler that runs out of disk gives no verdict") {
  const Arena arena;
  const fs::path compiler = arena.write("tools/bin/g++", R"(#!/bin/sh
      case "$*" in
        *-dumpversion*) echo 1.0 ;;
        *source*) echo "fatal error: error writing to ./cc.s: No space left on device" >&2; exit 1 ;;
        *) : >output ;;
      esac)");
  fs::permissions(compiler, fs::perms::owner_all);
  arena.write("full.toml", "compiler = \"" + compiler.string() + "\"\n[languages]\n\"C++17\" = []\n");
  check_no_verdict(arena, arena.judge_program(prints_ok, {"--profile", "full.toml"}).reply, "is full");
}

TEST_CASE("a program that is deleted or damaged between two runs is built again") {
  const Arena arena;
  arena.write("solution.cpp", prints_ok + "// " + arena.path().string());  // so that no other test shares it
  const Workspace workspace(arena.path());
  const Source source = resolve_source(workspace, arena / "solution.cpp", {.problem = arena / "ok"});
  const Builder builder = builder_for(workspace, source);
  const auto fixture = make_stdio_fixture(*source.problem, source.problem->cases.front());
  CaseRun case_run(build_or_throw(builder, source), *fixture, {});
  CHECK(case_run.check().has_value());
  fs::remove_all(case_run.program().entry.folder);
  CHECK(case_run.check().has_value());
  std::string bytes = read_file(case_run.program().file);
  write_file(case_run.program().file, bytes.replace(0, 4096, 4096, 'x'));
  CHECK(case_run.check().has_value());
  CHECK(case_run.stdout_text() == "ok\n");
}

TEST_CASE("a busy core gives no Time Limit Exceeded") {
  const Arena arena;
  const std::string code =
      "#include <cstdio>\n#include <ctime>\n"
      "int main() { for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;) {} "
      "puts(\"ok\"); }";
  const std::vector<std::string> profiles{"duck", "local"};
  for (const auto& profile : profiles) arena.judge_program(code, {"--profile", profile});  // to compile it
  const PinnedCore core;
  std::list<Child> loops;
  while (loops.size() < 4) loops.emplace_back(Launch{{"sh", "-c", "while :; do :; done"}});
  for (const auto& profile : profiles) {
    const JudgeReply judged = arena.judge_program(code, {"--profile", profile, "--time-limit", "150ms"});
    CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
  }
}

}  // namespace pond::test
