// What an ordinary process may do with its input and its output, by descriptor and by name.
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "tests/helpers/adding.hpp"

namespace pond::test {
namespace {

std::vector<std::string> process_profiles() {
  if (!missing_features({"avx2"}).empty()) return {"local"};
  return {"local", "yosupo"};
}

struct AddingInFiles : Adding {
  AddingInFiles() {
    write("add/problem.toml", "input_file = \"sum.in\"\noutput_file = \"sum.out\"\n");
    write("files.cpp", in_files(""));
  }

  static std::string in_files(const std::string& step) {
    return "#include <cstdio>\nint main() { int a, b; std::puts(\"aside\");\n"
           "if (!std::freopen(\"sum.in\", \"r\", stdin) || std::scanf(\"%d%d\", &a, &b) != 2) return 1;\n" +
           step + "\nstd::fprintf(std::fopen(\"./sum.out\", \"w\"), \"%d\\n\", a + b); }\n";
  }
};

}  // namespace

TEST_CASE("a process reopens, maps and measures its stdin and stdout" * doctest::skip(!has_landlock())) {
  const Arena arena;
  arena.write("ok/1.in", "12345");
  arena.write("input.txt", "the user's own");
  for (const auto& profile : process_profiles()) {
    const JudgeReply judged =
        judge_with(arena, {test_file("cases/verdicts/own-files.cpp"), "-p", "ok", "--profile", profile});
    CHECK_MESSAGE(judged.verdict == "Accepted", judged.reply.out);
    CHECK(judged.reply.err.find("refused") == std::string::npos);
  }
  for (const std::string name : {"yosupo-input-size-by-ioctl", "yosupo-mapped-output", "thread-for-stack"}) {
    const fs::path folder = test_file("cases/verdicts") / name;
    std::vector<std::string> arguments{folder / "main.cpp", "-p", folder / "t"};
    if (name.starts_with("yosupo"))
      arguments.insert(arguments.end(), {"--profile", process_profiles().back()});
    CHECK_MESSAGE(judge_with(arena, arguments).verdict == "Accepted", name);
  }
}

TEST_CASE("whatever a process is refused is named, and does it no harm" * doctest::skip(!has_landlock())) {
  const Arena arena;
  arena.write("a.cpp", R"(#include <fcntl.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <sys/stat.h>
      #include <unistd.h>
      int main() {
        char word[16], path[4096];
        struct stat status;
        if (scanf("%15s %4095[^\n]", word, path) != 2) return 1;
        if (word[0] == 'f') return fork() >= 0;
        if (word[0] == 's') return system(path) == 0;
        if (word[0] == 'w') return fopen(path, "w") != 0;
        if (word[0] == 'r') return !fopen(path, "r");
        if (word[0] == 'm') return stat(path, &status) == 0;
        if (word[0] == 't') return open(path, O_RDONLY | O_TRUNC) >= 0;
      })");
  const std::string answer = arena / "ok/1.out";
  const std::pair<std::string, std::string> examples[] = {{"fork -", "its call of clone was refused"},
                                                          {"system pause", "its call of clone was refused"},
                                                          {"write log.txt", "opening 'log.txt' was refused"},
                                                          {"write " + answer, "was refused"},
                                                          {"measure " + answer, "was refused"},
                                                          {"truncate " + answer, "was refused"}};
  for (const auto& [input, warning] : examples) {
    const Reply reply = arena.pond({"run", "a.cpp"}, input);
    CHECK_MESSAGE(reply.code == 0, input);
    CHECK_CONTAINS(reply.err, warning);
  }
  CHECK(read_file(answer) == "ok\n");
  CHECK_CONTAINS(arena.pond({"run", "a.cpp"}, "read in.txt").err, "it looked for the file 'in.txt'");
}

TEST_CASE("a problem on named files is judged, run and compared on them" * doctest::skip(!has_landlock())) {
  const AddingInFiles adding;
  CHECK(judge_with(adding, {"files.cpp", "-p", "add"}).verdict == "Accepted");
  CHECK(judge_with(adding, {"files.cpp", "-p", "add", "--profile", "duck"}).verdict == "Accepted");
  const JudgeReply on_streams = judge_with(adding, {"right.cpp", "-p", "add"});
  CHECK(on_streams.verdict == "Runtime Error");
  CHECK_CONTAINS(on_streams.reply.err, "it wrote nothing to sum.out");

  const Reply ran = adding.pond({"run", "files.cpp", "-p", "add"}, "20 22");
  CHECK(ran.out == "42\n");
  CHECK_CONTAINS(ran.err, "aside\n");
  CHECK(!fs::exists(adding / "sum.out"));
  CHECK(adding.pond({"compare", "files.cpp", "files.cpp", "-p", "add", "--as-linked", "--budget", "50ms"})
            .code == 0);
}

TEST_CASE("a reference on named files may use those or stdin and stdout" * doctest::skip(!has_landlock())) {
  const AddingInFiles adding;
  adding.write("gen.sh", "echo 1 $1\n");
  adding.write("streams.sh", "read a b; echo $((a + b))\n");
  adding.write("files.sh", "read a b <sum.in; echo aside; echo $((a + b)) >sum.out\n");
  for (const char* reference : {"right.cpp", "files.cpp", "streams.sh", "files.sh"}) {
    const Reply reply = adding.pond(
        {"stress", "files.cpp", "-p", "add", "--against", reference, "--generator", "gen.sh", "--runs", "2"});
    CHECK_MESSAGE(reply.code == 0, reply.out, reply.err);
  }
}

}  // namespace pond::test
