// Programs that JudgeDuck treats otherwise than Linux does.
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

const std::vector<std::string> strictly{"--profile", "duck"};

JudgeReply judge_duck_case(const Playground& playground, const std::string& name,
                           std::vector<std::string> options = strictly) {
  const fs::path folder = test_file("cases/duck-system");
  options.insert(options.begin(), {folder / (name + ".cpp"), "-p", folder / "tests"});
  return judge_with(playground, options);
}

std::string warnings_of(const JudgeReply& judged) { return judged.json["warnings"].dump(); }

// Prints "ok" if the condition holds.
std::string ok_if(const std::string& condition, const std::string& before = "") {
  return "#include <setjmp.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
         "<sys/auxv.h>\n"
         "#include <sys/mman.h>\n#include <sys/stat.h>\n#include <time.h>\n#include <unistd.h>\nint main() "
         "{\n" +
         before + "\nputs(" + condition + " ? \"ok\" : \"no\"); }\n";
}

}  // namespace

TEST_CASE("where duck is named, what the judge lacks fails, with the cause and the cure") {
  const Playground playground;
  const JudgeReply mapped = judge_duck_case(playground, "mapped-stdin");
  CHECK(mapped.verdict == "Wrong Answer");
  CHECK_CONTAINS(warnings_of(mapped), "gives zeros; take stdin with read");
  const JudgeReply clock = judge_duck_case(playground, "steady-clock");
  CHECK(clock.verdict == "Wrong Answer");
  CHECK_CONTAINS(warnings_of(clock), "CLOCK_MONOTONIC");
  const JudgeReply range = judge_duck_case(playground, "one-address-range");
  CHECK(range.verdict == "Memory Limit Exceeded");
  CHECK_CONTAINS(range.message, "share one range of 256 MB");
}

TEST_CASE("where no profile is named, such a program just runs, and is not cleared for duck.ac") {
  const Playground playground;
  const fs::path folder = test_file("cases/duck-system");
  for (const char* name : {"mapped-stdin", "steady-clock", "one-address-range"}) {
    const JudgeReply judged = judge_duck_case(playground, name, {});
    CHECK(judged.verdict == "Accepted");
    CHECK(judged.json["profile"].text() == "local");
  }
  const Reply submitted =
      playground.pond({"submit", folder / "mapped-stdin.cpp", "--site", "http://127.0.0.1:1", "--dry-run"});
  CHECK(submitted.code == 2);
  CHECK_CONTAINS(submitted.err, "under the profile duck");
}

TEST_CASE("what works on JudgeDuck works here") {
  const Playground playground;
  for (const char* name : {"direct-io", "data-in-text", "random-device"})
    CHECK_MESSAGE(judge_duck_case(playground, name).verdict == "Accepted", std::string(name));
  CHECK(judge_duck_case(playground, "clock-starts-at-zero", {"--profile", "local", "--time-limit", "20s"})
            .verdict == "Accepted");
}

TEST_CASE("output and thread-local data are memory") {
  const Playground playground;
  for (const auto& [name, megabytes] : {std::pair("output-is-memory", 30), std::pair("thread-local", 40)}) {
    const JudgeReply judged = judge_duck_case(playground, name);
    CHECK(judged.verdict == "Accepted");
    CHECK(judged.json["memory_kb"].integer() >= megabytes * 1024);
    CHECK(judged.json["memory_kb"].integer() <= megabytes * 1024 + 64);
    CHECK(judged.first_case["page_faults"].integer() == 0);
  }
}

TEST_CASE("JudgeDuck's calls fail, or do nothing, as they do there") {
  const Arena arena;
  arena.write("ok/1.in", "12345");
  const JudgeReply judged = arena.judge_program(
      ok_if(
          "lseek(0, 0, SEEK_END) < 0 && pread(0, &byte, 1, 0) < 0 && time(0) < 0 && usleep(1) < 0 && "
          "fstat(0, &input) == 0 && S_ISREG(input.st_mode) && input.st_size == 5 && clock() > CLOCKS_PER_SEC",
          "char byte; struct stat input;"),
      strictly);
  CHECK(judged.verdict == "Accepted");
  CHECK_CONTAINS(warnings_of(judged), "it calls lseek");
}

TEST_CASE("direct I/O and write share one buffer") {
  const std::string code = R"(#include <sys/auxv.h>
      #include <unistd.h>
      int main() {
        auto* record = (unsigned long*)getauxval(0x6b637564);
        ((char*)record[3])[record[5]++] = 'o';
        return write(1, "k\n", 2) != 2 || record[0] != 40 || record[5] != 3;
      })";
  CHECK(Arena().judge_program(code, strictly).verdict == "Accepted");
}

#if defined(__x86_64__)
TEST_CASE("a syscall instruction of the solution's own may only exit") {
  const Arena arena;
  const std::string code = R"(int main() {
        long result = 1;
        asm volatile("syscall" : "+a"(result) : "D"(1), "S"("ok\n"), "d"(3) : "rcx", "r11", "memory");
        asm volatile("syscall" : : "a"(60), "D"(result != 3));
      })";
  const JudgeReply strict = arena.judge_program(code, strictly);
  CHECK(strict.verdict == "Runtime Error");
  CHECK_CONTAINS(strict.message, "solution.cpp:3");
  CHECK_CONTAINS(warnings_of(strict), "syscall instruction");
  CHECK(arena.judge_program(code).verdict == "Accepted");
  const std::string exits = ok_if("1", R"(write(1, "ok", 2); asm volatile("syscall" : : "a"(60), "D"(0));)");
  CHECK(arena.judge_program(exits, strictly).verdict == "Accepted");
}

TEST_CASE("a crash on a switched stack is no stack overflow") {
  const std::string code = R"(char stack[1 << 20];
      extern "C" void work() { *(volatile int*)8 = 1; }
      int main() { asm volatile("mov %0, %%rsp; call work" : : "r"(stack + sizeof stack)); })";
  const JudgeReply judged = Arena().judge_program(code);
  CHECK(judged.verdict == "Runtime Error");
  CHECK_CONTAINS(judged.message, "bad address 0x8");
}
#endif

TEST_CASE("signals, large mappings and closed descriptors are blamed for what they are") {
  const Arena arena;
  const JudgeReply raised =
      arena.judge_program(ok_if("1", "signal(SIGUSR1, SIG_IGN); raise(SIGUSR1);"), strictly);
  CHECK(raised.verdict == "Runtime Error");
  CHECK_CONTAINS(raised.message, "raised the signal itself");

  const std::string large =
      ok_if("1", "((volatile char*)mmap(0, 64 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))[60 << 20] = 1;");
  CHECK_CONTAINS(arena.judge_program(large, strictly).message, "past the 10 MB");
  const JudgeReply huge = arena.judge_program(
      ok_if("1", "*(volatile char*)mmap(0, 64L << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;"),
      Arena::on_linux());
  CHECK(huge.verdict == "Memory Limit Exceeded");
  CHECK_CONTAINS(huge.message, "asked mmap for");

  const std::string jumps = ok_if("1", R"(static sigjmp_buf place;
      static volatile int left = 3;
      signal(SIGSEGV, [](int) { siglongjmp(place, 1); });
      sigsetjmp(place, 1);
      if (left-- > 0) *(volatile int*)8 = 1;)");
  CHECK(arena.judge_program(jumps, Arena::on_linux()).verdict == "Accepted");
  CHECK_CONTAINS(warnings_of(arena.judge_program(jumps, strictly)), "which the judge never calls");

  for (const char* profile : {"duck", "local"})
    CHECK(
        arena.judge_program(ok_if("1", "for (int fd = 3; fd < 64; ++fd) close(fd);"), {"--profile", profile})
            .verdict == "Accepted");
}

TEST_CASE("a solution may replace operator new") {
  const std::string above = "#include <cstdlib>\nvoid* operator new(size_t) { abort(); }";
  CHECK(Arena().judge_function(Arena::twice("", above), strictly).verdict == "Accepted");
}

TEST_CASE("a probe reads the clock that the judge has") {
  const Arena arena;
  arena.write("k.cpp", Arena::twice(""));
  const Reply probe = arena.pond({"probe", "k.cpp", "-p", "twice", "--budget", "20ms"});
  REQUIRE_MESSAGE(probe.code == 0, probe.err);
  // Its line is not the answer, so the verdict quotes it.
  const JudgeReply judged = arena.judge_program(probe.out, strictly);
  CHECK(judged.verdict == "Wrong Answer");
  const std::string quoted = judged.first_case["context"].text().value();
  const size_t label = quoted.find(": first ");
  REQUIRE(label != std::string::npos);
  const double first_ms = std::stod(quoted.substr(label + 8));
  CHECK(first_ms > 0);
  CHECK(first_ms < 2000);  // the time limit
  CHECK(warnings_of(judged).find("a clock that the judge lacks") == std::string::npos);
}

}  // namespace pond::test
