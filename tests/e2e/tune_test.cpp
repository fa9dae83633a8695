#include <csignal>

#include "support/interrupt.hpp"
#include "tests/helpers/tuning.hpp"

namespace pond::test {

TEST_CASE("a sweep gives every variant a row, confirms its winner and saves it") {
  const SleepingArena arena;
  arena.pond({"new", "mine", "--from", "twice"});
  arena.write("solutions/mine/k.cpp", knobbed_kernel);
  arena.write("solutions/mine/problem.toml",
              read_file(arena / "solutions/mine/problem.toml") +
                  "[variants.k]\nkernel = 'k.cpp'\nsweep = { delay = [1, 2, 3, 4, 20], unused = [0, 1] }");
  const Json sweep = arena.pond_json({"tune", "mine", "--save", "quick", "--budget", "60s"});
  CHECK(sweep["best"]["knobs"]["delay"].text() == "1");
  CHECK(sweep["leader"]["result"].text() == "faster");
  CHECK(statuses_in(sweep) ==
        std::map<std::string, int>{
            {"accepted", 2}, {"compile_error", 2}, {"duplicate", 3}, {"failed", 1}, {"refused", 2}});
  CHECK_CONTAINS(sweep.dump(), "two is too even");
  CHECK_CONTAINS(sweep.dump(), "Wrong Answer on one: b[0] is");
  CHECK(sweep["effects"].items().at(0)["knob"].text() == "delay");
  CHECK_CONTAINS(arena.pond({"sql", "SELECT 'rows', count(*) FROM sweep_variants", "--json"}).out, "10");
  CHECK_CONTAINS(arena.pond({"gen", "mine/quick"}).out, "delay = 1;");
}

TEST_CASE("an empty sweep, or one that all fails, names no winner") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  const Reply empty = arena.pond({"tune", "k.cpp", "-p", "twice"});
  CHECK(empty.code == 2);
  CHECK_CONTAINS(empty.err, "the sweep is empty");
  CHECK(arena.pond({"tune", "k.cpp", "-p", "twice", "-D", "dealy=1,2"}).code == 2);
  for (const char* spec : {"k.cpp", "k.cpp:delay=3"}) {
    const Reply failing = arena.pond({"tune", spec, "-p", "twice", "-D", "delay=2,3,4"});
    CHECK(failing.code == 1);
    CHECK_CONTAINS(failing.out, "no winner");
  }
}

TEST_CASE("the default stays unless it is beaten, and a large space is sampled") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  std::string values = "delay=50";
  for (int delay = 51; delay < 90; ++delay) values += "," + std::to_string(delay);
  std::string others = "unused=0";
  for (int i = 1; i < 100; ++i) others += "," + std::to_string(i);
  const Json sweep = arena.pond_json(
      {"tune", "k.cpp:delay=1", "-p", "twice", "-D", values, "-D", others, "--budget", "1ms"});
  CHECK(sweep["best"]["knobs"]["delay"].text() == "1");
  CHECK(sweep["space"].number() == 4000);
  CHECK(sweep["variants"].items().size() < 4000);
}

TEST_CASE("a sweep resumes after Ctrl-C, but not after an edit") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  const std::vector<std::string> command{"tune", "k.cpp",          "-p",       "twice",
                                         "-D",   "delay=1,2,3,40", "--budget", "2min"};
  const auto interrupt = [&](const std::string& sweep) {
    Launch launch = arena.launch(command);
    launch.arguments.insert(launch.arguments.begin(), pond_binary());
    Child pond(launch);
    while (!pond.has_ended() &&
           arena.pond_json({"sql", "SELECT * FROM sweep_variants WHERE sweep = " + sweep}).items().empty())
      sleep_for(std::chrono::milliseconds(5));
    kill(pond.pid(), SIGINT);
    while (!pond.has_ended()) sleep_for(std::chrono::milliseconds(5));
    return pond.finish().code;
  };
  REQUIRE(interrupt("1") == 130);
  const Json resumed = arena.pond_json(command);
  CHECK(resumed["sweep"].integer() == 1);
  CHECK(resumed["resumed"].integer() > 0);
  CHECK(resumed["variants"].items().size() == 4);

  REQUIRE(interrupt("2") == 130);
  arena.write("k.cpp", knobbed_kernel + "int edited;\n");
  CHECK(arena.pond_json(command)["resumed"].integer() == 0);
}

TEST_CASE("a sweep's key changes with its tests, its limits and its checker") {
  const SleepingArena arena;
  arena.write("k.cpp", "#include <cstdio>\n#ifndef N\n#define N 1\n#endif\nint main() { puts(\"ok\"); }\n");
  const auto sweep = [&](std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"tune", "k.cpp", "-p", "ok", "-D", "N=1,2"});
    CHECK(arena.pond(options).code == 0);
    return arena.pond_json({"sql", "SELECT DISTINCT key FROM sweep"}).items().size();
  };
  CHECK(sweep() == 1);
  CHECK(sweep() == 1);
  arena.write("ok/1.in", "edited\n");
  CHECK(sweep() == 2);
  CHECK(sweep({"--time-limit", "9s"}) == 3);
  arena.write("check.sh", "exit 0\n");
  CHECK(sweep({"--checker", "check.sh"}) == 4);
  arena.write("check.sh", "true\n");
  CHECK(sweep({"--checker", "check.sh"}) == 5);
}

TEST_CASE("a swept value may hold commas") {
  const SleepingArena arena;
  arena.write("k.cpp", R"(#include <cstdio>
template <int A, int B> struct Sum { char bytes[A + B]; };
#ifndef TYPE
#define TYPE Sum<1,2>
#endif
int main() { puts(sizeof(TYPE) == 3 ? "ok" : "no"); })");
  const Json sweep = arena.pond_json({"tune", "k.cpp", "-p", "ok", "-D", "TYPE=Sum<1,2>,Sum<2,2>"});
  CHECK(statuses_in(sweep) == std::map<std::string, int>{{"accepted", 1}, {"failed", 1}});
  CHECK(sweep["best"]["knobs"]["TYPE"].text() == "Sum<1,2>");
}

}  // namespace pond::test
