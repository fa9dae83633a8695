// Verdicts and measurements of function problems.
#include <fmt/format.h>

#include "judge_sim/run/machine.hpp"
#include "support/text.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {

TEST_CASE("the main job: mmmf4k's default is accepted at full size, and recorded" *
          doctest::skip(!missing_features({"avx2", "fma"}).empty())) {
  const Playground playground;
  const JudgeReply judged = judge_with(playground, {"mmmf4k"});
  CHECK(judged.reply.code == 0);
  CHECK(judged.verdict == "Accepted");
  CHECK(judged.json["score"].number() == 100);
  CHECK(judged.json["memory_kb"].integer() > 64 * 1024);  // the output alone
  CHECK(judged.first_case["page_faults"].integer() <= 100);
  CHECK(judged.first_case["max_abs_error"].number() > 1);
  CHECK(judged.first_case["max_abs_error"].number() <= 6);
  CHECK(judged.first_case["over_tolerance"].integer() == 0);
  CHECK(judged.first_case["output_sha256"].text()->size() == 64);
  const Json node = playground.pond_json({"show", fmt::format("@{}", *judged.json["node"].integer())});
  CHECK(node["problem"].text() == "mmmf4k");
}

TEST_CASE("the record measures as it does on duck.ac" *
          doctest::skip(!shared_file("record/mmmf4k-record.txt") || !missing_features({"avx2"}).empty())) {
  const Playground playground;
  const std::string page = read_file(*shared_file("record/mmmf4k-record.txt"));
  playground.write("record.cpp", page.substr(0, page.rfind("| Compilation")));
  const JudgeReply judged = judge_with(playground, {"record.cpp", "-p", "mmmf4k"});
  CHECK(judged.verdict == "Accepted");
  CHECK(std::abs(*judged.json["memory_kb"].integer() - (213 * 1024 + 964)) <= 16);
  CHECK(judged.first_case["page_faults"].integer() == 0);
  CHECK(judged.first_case["max_abs_error"].number() > 5);
}

TEST_CASE("bad input is exit 2, and is named") {
  const Arena arena;
  arena.write("solutions/broken/problem.toml", "title = \"x\"\ntime_limt = \"2 s\"\n");
  arena.write("a.cpp", "int main() {}\n");
  fs::create_directory(arena / "empty");
  const std::pair<std::vector<std::string>, const char*> examples[] = {
      {{"mmmf4x"}, "mmmf4k"},
      {{"mmmf4k/ring61"}, "ring16"},
      {{"mmmf4k", "-D", "unrol=2"}, "unrol"},
      {{"mmmf4k", "--case", "n51"}, "n512"},
      {{"gone.cpp", "-p", "ok"}, "gone.cpp"},
      {{"a.cpp"}, "-p"},
      {{"a.cpp", "-p", "broken"}, "problem.toml:2: unknown key 'time_limt'; did you mean time_limit?"},
      {{"a.cpp", "-p", "empty"}, "no test cases"},
      {{"a.cpp", "-p", "ok", "--time-limit", "3"}, "unit"},
      {{"a.cpp", "-p", "ok", "--lang", "C++29"}, "C++17"},
  };
  for (const auto& [arguments, named] : examples) {
    const JudgeReply judged = judge_with(arena, arguments);
    CHECK(judged.reply.code == 2);
    CHECK_CONTAINS(judged.message, named);
  }
  CHECK_FALSE(fs::exists(arena / ".pond"));
}

TEST_CASE("a solution that fails gets its verdict, and is recorded") {
  const Arena arena;
  const auto expect = [&](const JudgeReply& judged, const char* verdict, const char* message) {
    CHECK(judged.reply.code == 1);
    CHECK(judged.verdict == verdict);
    CHECK_CONTAINS(judged.message, message);
  };
  expect(arena.judge_function(Arena::twice("b[7] = 1;")), "Wrong Answer", "b[7] is ");
  expect(arena.judge_function(Arena::twice("*(volatile int*)8 = 1;")), "Runtime Error",
         "SIGSEGV (Segmentation fault) at solution.cpp:3");
  expect(arena.judge_function(Arena::twice("assert(n < 0);", "#include <cassert>")), "Runtime Error",
         "SIGABRT (Aborted) at solution.cpp:3");
  expect(arena.judge_function(Arena::twice("for (volatile int i = 0;;) i = 1;"), {"--time-limit", "100ms"}),
         "Time Limit Exceeded", "the limit is 100 ms");
  expect(arena.judge_function(Arena::twice("nonsense;")), "Compile Error", "solution.cpp:3");
  expect(arena.judge_function("void twice(int) {}\n"), "Compile Error",
         "undefined reference to `twice(int, ");
  CHECK(arena.pond_json({"log"}).items().size() == 6);
}

TEST_CASE("memory is pages written, and no page faults are timed") {
  const Arena arena;
  const auto expect = [&](const std::string& body, const std::string& above, int64_t megabytes) {
    const JudgeReply judged = arena.judge_function(Arena::twice(
        body,
        "#include <cstdlib>\n#include <sys/mman.h>\n"
        "void fill(volatile char* p, long mb) { for (long i = 0; i < mb << 20; i += 4096) p[i] = 1; }\n" +
            above));
    INFO(body, judged.message);
    CHECK(judged.verdict == "Accepted");
    CHECK(std::abs(*judged.json["memory_kb"].integer() - megabytes * 1024) <= 32);
    CHECK(judged.first_case["page_faults"].integer() <= 4);
  };
  expect("fill(big, 8); fill(big + (300 << 20), 8);", "char big[400 << 20];", 16);
  expect("for (int i = 0; i < 8 << 20; i += 4096) b[0] += big[i];", "volatile char big[8 << 20];", 0);
  expect("for (int i = 0; i < 3; ++i) { char* p = (char*)malloc(20 << 20); fill(p, 20); free(p); }", "", 20);
  expect(
      "void* p = mmap(0, 4 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); fill((char*)p, 4); munmap(p, 4 << "
      "20);",
      "", 4);
  expect("char stack[400 << 20]; fill(stack, 400);", "", 400);
}

TEST_CASE("each kind of memory has the limit") {
  const Arena arena;
  const std::string above =
      "#include <vector>\nint deep(int n) { volatile int x = n; return n ? deep(n + 1) + x : 0; }";
  for (const auto& [body, cause] :
       {std::pair("b[0] = deep(1);", "stack"),
        std::pair("std::vector<int> v(20 << 20, n); b[0] = v[a[0]] - n;", "heap"),
        std::pair("static volatile char big[64 << 20]; big[0] = 1;", "static data")}) {
    const JudgeReply judged = arena.judge_function(Arena::twice(body, above), {"--memory-limit", "32MB"});
    CHECK(judged.verdict == "Memory Limit Exceeded");
    CHECK_CONTAINS(judged.message, cause);
  }
}

TEST_CASE("real files work") {
  const Arena arena;
  for (const auto& [language, test] :
       {std::pair("C", "!defined(__cplusplus)"), std::pair("C++", "__cplusplus == 201402"),
        std::pair("c++11", "__cplusplus == 201103"), std::pair("C++14", "__cplusplus == 201402"),
        std::pair("C++17", "__cplusplus == 201703")}) {
    const std::string above =
        fmt::format("#if !({})\n#error wrong language\n#endif\nint main() {{ return 1; }}", test);
    CHECK(arena.judge_function(Arena::twice("", above), {"--lang", language}).verdict == "Accepted");
  }
  CHECK(arena.judge_function(Arena::twice(""), {"--case", "many"}).verdict == "Accepted");
  CHECK(arena.judge_function(Arena::twice("std::cout << n << std::endl;", "#include <iostream>")).verdict ==
        "Accepted");
}

TEST_CASE("static constructors are timed") {
  const JudgeReply judged = Arena().judge_function(
      Arena::twice("", "#include <unistd.h>\nint slept = usleep(50000);"), Arena::on_linux());
  CHECK(judged.json["time_ns"].integer() >= 50'000'000);
}

TEST_CASE("NaN never passes, and a tolerance that passes zeros is reported") {
  const Playground playground;
  playground.write(
      "nan.cpp",
      "void matrix_multiply(int, const double*, const double*, double* c) { c[5] = __builtin_nan(\"\"); }\n");
  const JudgeReply judged =
      judge_with(playground, {"nan.cpp", "-p", "mmmd1k", "--case", "n101", "--tolerance", "1e9"});
  CHECK(judged.verdict == "Wrong Answer");
  CHECK_CONTAINS(judged.message, "c[5] is nan");
  CHECK(judged.first_case["over_tolerance"].integer() == 1);
  CHECK_CONTAINS(judged.reply.err, "all zeros would pass");
}

TEST_CASE("--seeds judges different inputs and reports the margin") {
  const JudgeReply judged = judge_with(Playground(), {"mmmd1k/portable", "--case", "n101", "--seeds", "3"});
  const auto cases = judged.json["cases"].items();
  REQUIRE(cases.size() == 3);
  CHECK(cases[0]["output_sha256"].text() != cases[2]["output_sha256"].text());
  CHECK(judged.json["margin"]["worst_error_over_tolerance"].number() < 0.01);
  CHECK(judged.json["margin"]["failure_chance"].number() == 0);
}

TEST_CASE("--sanitize finds what a plain run gets away with") {
  const Arena arena;
  const std::string heap = Arena::twice("volatile int* p = new int[n]; p[n] = 1;");
  CHECK(arena.judge_function(heap).verdict == "Accepted");
  const JudgeReply overflow = arena.judge_function(heap, {"--sanitize"});
  CHECK(overflow.verdict == "Runtime Error");
  CHECK_CONTAINS(overflow.message, "heap-buffer-overflow");
  CHECK_CONTAINS(overflow.message, "solution.cpp:3");
  CHECK_CONTAINS(arena.judge_function(Arena::twice("volatile int x = 1 << n;"), {"--sanitize"}).message,
                 "shift exponent");
  const JudgeReply clean =
      arena.judge_program("#include <cstdio>\nint main() { puts(\"ok\"); }", {"--sanitize"});
  CHECK(clean.verdict == "Accepted");
  CHECK(clean.json["time_ns"].is_null());
}

TEST_CASE("pond new writes problems that work") {
  const Playground playground;
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"new", "f"}, {"new", "s", "--stdio"}, {"new", "1001a", "--from", "1001a"}}) {
    CHECK(playground.pond(arguments).code == 0);
    CHECK(judge_with(playground, {arguments[1]}).verdict == "Accepted");
    CHECK(playground.pond(arguments).code == 2);
  }
  CHECK(playground.pond({"new", "../out"}).code == 2);
  size_t lines = 0;
  for (const char* file : {"problem.toml", "driver.cpp", "kernels/plain.cpp"})
    lines += lines_of(read_file(playground / "solutions/f" / file)).size();
  CHECK(lines < 60);
}

TEST_CASE("a changed driver or header meets no stale cache, and a broken one is the tool's failure") {
  const Playground playground;
  playground.pond({"new", "f"});
  std::string driver = read_file(playground / "solutions/f/driver.cpp");
  driver.insert(driver.find("std::partial_sum"), "TWEAK;");
  playground.write("solutions/f/driver.cpp", "#include \"tweak.hpp\"\n" + driver);
  const auto judge_tweak = [&](const std::string& tweak) {
    playground.write("solutions/f/tweak.hpp", "#define TWEAK " + tweak + "\n");
    return judge_with(playground, {"f", "--case", "one"});
  };
  CHECK(judge_tweak("").verdict == "Accepted");
  CHECK(judge_tweak("++a[0]").verdict == "Wrong Answer");
  CHECK(judge_tweak("__builtin_trap()").reply.code == 3);
  CHECK(judge_tweak("nonsense").reply.code == 3);
}

TEST_CASE("a missing compiler is stood in for, and the result says so") {
  Arena arena;
  arena.set_variable("XDG_DATA_HOME", arena / "nothing");
  const JudgeReply judged = arena.judge_function(Arena::twice(""));
  CHECK(judged.verdict == "Accepted");
  CHECK_CONTAINS(judged.json["warnings"].dump(), "stands in");
  CHECK_CONTAINS(arena.pond({"doctor"}).out, "install-judge-compiler");
}

}  // namespace pond::test
