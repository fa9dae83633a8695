// The profiles local and yosupo, on which a solution is an ordinary process.
#include "judge_sim/run/machine.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

const std::vector<std::string> on_local{"--profile", "local"};
const std::vector<std::string> on_yosupo{"--profile", "yosupo"};
const bool runs_zen_code = missing_features({"avx2"}).empty();

std::string process_with(const std::string& body) {
  return "#include <fcntl.h>\n#include <pthread.h>\n#include <sched.h>\n#include <signal.h>\n#include "
         "<stdio.h>\n"
         "#include <sys/mman.h>\n#include <sys/socket.h>\n#include <sys/time.h>\n#include <time.h>\n#include "
         "<unistd.h>\n"
         "int main() {\n" +
         body + "\nputs(\"ok\"); }\n";
}

}  // namespace

TEST_CASE("an ordinary process has alarms, clocks, threads and a stdin that it can map") {
  const Arena arena;
  arena.write("ok/1.in", "x");
  const std::string code = process_with(R"(
      static volatile sig_atomic_t rang;
      signal(SIGALRM, [](int) { rang = 1; });
      if (alarm(100) != 0 || alarm(0) == 0) puts("alarm");
      ualarm(1000, 0);
      while (!rang) {}
      timespec now;
      if (clock_gettime(CLOCK_MONOTONIC, &now) != 0 || time(0) < 1000000000) puts("clocks");
      if (*(char*)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0) != 'x') puts("mmap");
      pthread_t thread;
      if (pthread_create(&thread, 0, [](void* p) { return p; }, 0) != 0 || pthread_join(thread, 0) != 0) puts("thread");
      cpu_set_t cores;
      if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) != 1) puts("cores");)");
  for (const auto& profile : {on_local, on_yosupo}) {
    if (profile == on_yosupo && !runs_zen_code) continue;
    const JudgeReply judged = arena.judge_program(code, profile);
    CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
  }
}

TEST_CASE("an ordinary process still has no files, sockets or children") {
  const Arena arena;
  const std::string code =
      process_with("if (fopen(\"" + (arena / "ok/1.out").string() + R"(", "r")) puts("read");
      if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0) puts("socket");
      if (fork() >= 0) puts("fork");)");
  const JudgeReply judged = arena.judge_program(code, on_local);
  CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
  CHECK_CONTAINS(judged.reply.err, "was refused");
}

TEST_CASE("an ordinary process is timed on the wall clock, and held to its limits") {
  const Arena arena;
  const auto judge_body = [&](const std::string& body, const std::string& limit) {
    return arena.judge_program(process_with(body), {"--profile", "local", limit});
  };
  CHECK(judge_body("usleep(50000);", "--time-limit=20s").json["time_ns"].integer() >= 50'000'000);
  CHECK(judge_body("pause();", "--time-limit=100ms").verdict == "Time Limit Exceeded");
  const std::string fills =
      "static volatile char big[400 << 20]; for (int i = 0; i < 20 << 20; i += 4096) big[i] = 1;";
  CHECK(std::abs(*judge_body(fills, "--memory-limit=32MB").json["memory_kb"].integer() - 20 * 1024) < 1024);
  CHECK(judge_body(fills, "--memory-limit=16MB").verdict == "Memory Limit Exceeded");
  CHECK(judge_body("for (;;) puts(\"flood\");", "--output-limit=1MB").verdict == "Output Limit Exceeded");
  CHECK_CONTAINS(judge_body("*(volatile int*)8 = 1;", "--time-limit=20s").message,
                 "SIGSEGV (Segmentation fault) at solution.cpp:12");
}

TEST_CASE("an ordinary process that fails just after its time limit has exceeded that") {
  const Arena arena;
  for (const std::string fault : {"*(volatile int*)8 = 1;", "return 1;", "puts(\"wrong\");"}) {
    const JudgeReply late = arena.judge_program(process_with("usleep(505000);" + fault),
                                                {"--profile", "local", "--time-limit=500ms"});
    CHECK_MESSAGE(late.verdict == "Time Limit Exceeded", fault);
  }
}

TEST_CASE("an ordinary process runs once on each of many cases") {
  const Arena arena;
  arena.write("solution.cpp", process_with(""));
  const auto runs = [&] {
    return arena.pond_json({"judge", "solution.cpp", "-p", "ok", "--profile", "local"})["cases"]
        .items()
        .at(0)["samples_ns"]
        .items()
        .size();
  };
  CHECK(runs() > 1);
  for (int test = 2; test <= 10; ++test) {
    arena.write("ok/" + std::to_string(test) + ".in", "");
    arena.write("ok/" + std::to_string(test) + ".out", "ok\n");
  }
  CHECK(runs() == 1);
}

TEST_CASE("a profile without -static works in every run model") {
  const Arena arena;
  for (const std::string model : {"preloaded", "judgeduck", "process"}) {
    arena.write("shared.toml",
                "flags = [\"-O2\"]\nrun_model = \"" + model + "\"\n[languages]\n\"C++17\" = []\n");
    const JudgeReply judged = arena.judge_program(
        "#include <cstdio>\nint main() { try { throw new int[1 << 20](); } catch (int*) { puts(\"ok\"); } }",
        {"--profile", "shared.toml"});
    CHECK_MESSAGE(judged.verdict == "Accepted", model, judged.message);
  }
}

TEST_CASE("yosupo compiles for Zen 3, with the judge's macros and library" * doctest::skip(!runs_zen_code)) {
  const Arena arena;
  arena.write("acl/atcoder/all", "#define ANSWER \"ok\"\n");
  const std::string code = R"(#include <atcoder/all>
      #include <cstdio>
      #if !defined(EVAL) || !defined(ONLINE_JUDGE) || !defined(__znver3__) || defined(__AVX512F__) || __cplusplus <= 202002
      #error not the judge's flags
      #endif
      int main() { puts(ANSWER); })";
  const JudgeReply judged = arena.judge_program(code, {"--profile", "yosupo", "-I", "acl"});
  CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
  for (const auto& feature : missing_features({"sse4a", "vaes", "mwaitx"})) {
    CHECK(judged.json["warnings"].dump().find(feature) == std::string::npos);
    CHECK_CONTAINS(arena.pond({"doctor", "--profile", "yosupo"}).out, feature);
  }
  CHECK_CONTAINS(arena.pond({"gen", "solution.cpp", "--profile", "yosupo", "-I", "acl"}).out,
                 "#include <atcoder/all>");

  const JudgeReply wide =
      arena.judge_program(R"(int main() { asm volatile("vpaddd %zmm0, %zmm0, %zmm0"); })", on_yosupo);
  CHECK(wide.verdict == "Runtime Error");
  CHECK_CONTAINS(wide.message, "(EPYC 7B13) has no vpaddd (avx512f)");
}

TEST_CASE("on yosupo the worst failure is the verdict" * doctest::skip(!runs_zen_code)) {
  const Arena arena;
  arena.write("ok/2.in", "x");
  arena.write("ok/2.out", "ok\n");
  const std::string code = "#include <cstdio>\nint main() { return getchar() == 'x'; }";
  CHECK(arena.judge_program(code, on_yosupo).verdict == "Runtime Error");
  CHECK(arena.judge_program(code, on_local).verdict == "Wrong Answer");
}

}  // namespace pond::test
