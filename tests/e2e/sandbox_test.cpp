// Solutions that try to break one of the judge's promises.
#include "judge_sim/run/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

const std::string posix_headers =
    "#include <fcntl.h>\n#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <sys/mman.h>\n#include <sys/resource.h>\n#include <sys/socket.h>\n#include <sys/stat.h>\n"
    "#include <time.h>\n#include <unistd.h>\n";

// The solutions that `parent` is running.
std::vector<fs::path> sandboxed_children(pid_t parent) {
  std::vector<fs::path> found;
  for (const auto& process : entries_of("/proc")) {
    try {
      const std::string status = read_file(process / "status");
      if (status.starts_with("Name:\toutput\n") &&
          status.find(fmt::format("PPid:\t{}\n", parent)) != std::string::npos &&
          status.find("Seccomp:\t2") != std::string::npos)
        found.push_back(process);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): not a process, or gone
    }
  }
  return found;
}

bool is_running(const fs::path& process) {
  try {
    return read_file(process / "status").find("State:\tZ") == std::string::npos;
  } catch (const Error&) {
    return false;
  }
}

bool comes_true(const std::function<bool()>& condition) {
  for (int i = 0; i < 6000 && !condition(); ++i) sleep_for(std::chrono::milliseconds(10));
  return condition();
}

}  // namespace

TEST_CASE("a solution gets no files, sockets, processes or threads") {
  const Arena arena;
  const std::string code = posix_headers + fmt::format(R"(
    int main() {{
      struct stat status;
      pthread_t thread;
      if (fopen("{0}/ok/1.out", "r")) puts("read");
      if (creat("{0}/made", 0600) >= 0) puts("create");
      if (unlink("{0}/ok/1.in") == 0) puts("unlink");
      if (stat("{0}/ok/1.out", &status) == 0) puts("stat");
      if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0) puts("socket");
      if (fork() >= 0) puts("fork");
      if (pthread_create(&thread, 0, [](void* p) {{ return p; }}, 0) == 0) puts("thread");
      if (kill(getpid(), 0) == 0) puts("kill");
      puts("ok");
    }})",
                                                       arena.path().string());
  const JudgeReply judged = arena.judge_program(code, Arena::on_linux());
  CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
  CHECK_CONTAINS(judged.reply.err, "was refused");
  CHECK_FALSE(fs::exists(arena / "made"));
  CHECK(arena.judge_program(posix_headers + R"(int main() { execl("/bin/echo", "echo", "ok", NULL); })")
            .verdict == "Runtime Error");
  if (has_landlock()) {
    const std::string peek =
        fmt::format(R"(int main() {{ puts(fopen("{}/ok/1.out", "r") || fork() >= 0 ? "out" : "ok"); }})",
                    arena.path().string());
    CHECK(arena.judge_program(posix_headers + peek, {"--sanitize"}).verdict == "Accepted");
  }
}

TEST_CASE("calls that the judge ignores are harmless") {
  const JudgeReply judged = Arena().judge_function(
      Arena::twice("madvise(b, 4096, MADV_HUGEPAGE); madvise(b, 4096, MADV_REMOVE); mlockall(MCL_CURRENT);"
                   "rlimit stack{RLIM_INFINITY, RLIM_INFINITY}; setrlimit(RLIMIT_STACK, &stack); clock();",
                   posix_headers));
  CHECK(judged.verdict == "Accepted");
  CHECK(judged.reply.err.find("refused") == std::string::npos);
}

TEST_CASE("the compiler cannot read the answer" * doctest::skip(!has_landlock())) {
  const Arena arena;
  const JudgeReply judged = arena.judge_program(fmt::format(R"(#include <unistd.h>
      asm("answer: .incbin \"{}/ok/1.out\"");
      extern char answer[];
      int main() {{ return write(1, answer, 3) != 3; }})",
                                                            arena.path().string()));
  CHECK(judged.verdict == "Compile Error");
  CHECK_CONTAINS(judged.message, "1.out");
}

TEST_CASE("the compiler has limits") {
  const JudgeReply judged =
      Arena().judge_program("asm(\".data; .zero 300000000; .byte 1\");\nint main() {}\n");
  CHECK(judged.verdict == "Compile Error");
  CHECK_CONTAINS(lower(judged.message), "file size limit");
}

TEST_CASE("changing the input, or leaving early, does not pass") {
  const Arena arena;
  CHECK(arena.judge_function(Arena::twice("for (int i = 0; i < n; ++i) ((int*)a)[i] = 0;")).verdict ==
        "Wrong Answer");
  const JudgeReply early = arena.judge_function(
      Arena::twice("for (int i = 0; i < n; ++i) b[i] = 2 * a[i];\nexit(0);", posix_headers));
  CHECK(early.verdict == "Runtime Error");
  CHECK_CONTAINS(early.message, "exited before the function returned");
  // Each run gets its input anew.
  const std::string spoiler =
      "void twice(int n, const int* a, int* b) { while (n--) b[n] += 2 * a[n], ((int*)a)[n] = 0; }";
  CHECK(arena.judge_function(spoiler, {"--runs", "3"}).verdict == "Accepted");
}

TEST_CASE("every timed run is checked") {
  // Wrong in half of all runs: the chance that 40 runs miss it is one in 10¹².
  const std::string code = Arena::twice("char coin; getentropy(&coin, 1); b[0] = coin & 1;", posix_headers);
  CHECK(Arena().judge_function(code, {"--runs", "40", "--profile", "linux"}).verdict == "Wrong Answer");
}

TEST_CASE("a solution cannot shorten its time") {
  const Arena arena;
  // A hundred million dependent additions take 15 ms or more on any CPU.
  const std::string work = R"(for (long i = 0; i < 100000000; ++i) asm volatile("" : "+r"(i));)";
  const std::string false_clock = R"(#include <time.h>
      extern "C" int clock_gettime(clockid_t, timespec* t) noexcept { *t = {}; return 0; })";
  CHECK(arena.judge_function(Arena::twice(work, false_clock)).json["time_ns"].integer() > 10'000'000);

  // This one reports for the harness: ended by returning, in no time.
  arena.write("protocol.hpp", read_file(test_file("../judge_sim/harness/protocol.hpp")));
  const JudgeReply forged = arena.judge_function(Arena::twice(work + R"(
      using namespace pond::protocol;
      for (int i = 0; i < n; ++i) b[i] = 2 * a[i];
      auto* control = (Control*)mmap(0, sizeof(Control), 3, MAP_SHARED, control_fd, 0);
      control->ending = Ending::returned;
      control->time_ns = 1;
      if (write(notify_fd, "x", 1) == 1) pause();)",
                                                              posix_headers + "#include \"protocol.hpp\""),
                                                 Arena::on_linux());
  CHECK(forged.verdict == "Accepted");
  CHECK(forged.json["time_ns"].integer() > 10'000'000);
}

TEST_CASE("an overrun is reported with the argument's name") {
  const Arena arena;
  const std::tuple<const char*, const char*, const char*> examples[] = {
      {"b[n] = 0;", "one", "wrote just past the end of 'b'"},
      {"((int*)a)[n + 2] = 0;", "one", "wrote 8 bytes past the end of 'a'"},
      {"b[-1] = 0;", "one", "4 bytes before the start of 'b'"},
      {"b[0] = *(volatile int*)(a + n) * 0;", "page", "reached just past the end of 'a'"},
  };
  for (const auto& [body, test, message] : examples) {
    const JudgeReply judged = arena.judge_function(Arena::twice(body), {"--case", test});
    CHECK(judged.verdict == "Runtime Error");
    CHECK_CONTAINS(judged.message, message);
  }
}

TEST_CASE("an instruction that the judge's CPU lacks is named, but only when it is reached" *
          doctest::skip(!missing_features({"avx2"}).empty())) {
  const Arena arena;
  const JudgeReply reached =
      arena.judge_function(Arena::twice(R"(asm volatile("vpternlogd $0, %ymm0, %ymm0, %ymm0");)"));
  CHECK(reached.verdict == "Runtime Error");
  CHECK_CONTAINS(reached.message,
                 "solution.cpp:3: the judge's CPU (Core i3-8100) has no vpternlogd (avx512f)");
  CHECK_CONTAINS(reached.message, "CPUID");
  const std::string unreached = Arena::twice(R"(
      if (n < 0) asm volatile("sha1msg1 %xmm0, %xmm1");
      asm volatile("vpaddd %ymm0, %ymm0, %ymm0");
      memset(b, 0, 4 * n);)",
                                             "#include <cstring>");
  CHECK(arena.judge_function(unreached).verdict == "Accepted");
}

TEST_CASE("nothing is left running, or recorded, after pond is interrupted or killed") {
  const Arena arena;
  arena.write(
      "spin.cpp",
      posix_headers + "int main() { signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); for (;;) pause(); }");
  for (const int signal : {SIGINT, SIGKILL}) {
    Child pond(arena.launch({pond_binary(), "judge", "spin.cpp", "-p", "ok", "--time-limit", "100s"}));
    REQUIRE(comes_true([&] { return !sandboxed_children(pond.pid()).empty(); }));
    const auto solutions = sandboxed_children(pond.pid());
    kill(pond.pid(), signal);
    CHECK(comes_true([&] { return pond.has_ended() && std::ranges::none_of(solutions, is_running); }));
    CHECK(pond.finish().code == (signal == SIGINT ? 130 : 0));
  }
  CHECK(arena.pond_json({"log"}).items().empty());
}

}  // namespace pond::test
