// Sources as contestants write them.
#include "tests/helpers/adding.hpp"

namespace pond::test {
namespace {

fs::path verdict_case(const char* name) { return test_file("cases/verdicts") / name; }

}  // namespace

TEST_CASE("a template that reads files unless ONLINE_JUDGE is defined is accepted") {
  const Adding adding;
  const fs::path package = verdict_case("online-judge-macro/pkg");
  CHECK(adding.pond({"verify", package}).code == 0);
  CHECK(judge_with(adding, {package / "solutions/main.cpp", "-p", package}).verdict == "Accepted");
  CHECK(judge_with(adding, {package / "solutions/main.cpp", "-p", "add"}).verdict == "Accepted");
}

TEST_CASE("--define and --flag reach the compiler, and their runs neither rank nor refute") {
  const Adding adding;
  adding.write("a.cpp", Adding::program("\n#ifdef LOCAL\na += LOCAL;\n#endif\n"));
  CHECK(adding.pond({"run", "a.cpp", "--flag", "-DLOCAL=2"}, "1 1").out == "4\n");
  const Reply as_knob = adding.pond({"run", "a.cpp", "-DLOCAL"});
  CHECK(as_knob.code == 2);
  CHECK_CONTAINS(as_knob.err, "use --define LOCAL");

  REQUIRE(judge_with(adding, {"a.cpp", "-p", "add"}).verdict == "Accepted");
  const JudgeReply defined = judge_with(adding, {"a.cpp", "-p", "add", "--define", "LOCAL"});
  CHECK(defined.verdict == "Wrong Answer");
  CHECK(defined.json["official"].boolean() == false);
  CHECK(
      adding.pond({"compare", "right.cpp", "a.cpp", "-p", "add", "--define", "LOCAL", "--as-linked"}).code ==
      1);
  adding.write("sum.sh", "read a b; echo $((a + b))\n");
  adding.write("gen.cpp",
               "#include <pond/generator.hpp>\nvoid generate(pond::Random& random) {\n"
               "std::printf(\"1 %d\\n\", int(random.between(0, 9))); }\n");
  const Reply stressed = adding.pond({"stress", "a.cpp", "-p", "add", "--define", "LOCAL", "--against",
                                      "sum.sh", "--generator", "gen.cpp", "--save"});
  CHECK(stressed.code == 1);
  CHECK_CONTAINS(stressed.out, "--flag -DLOCAL");
  CHECK(adding.pond_json({"show", "@best"})["id"].integer() == 1);
}

TEST_CASE("the precompiled library gives the same program") {
  const Playground playground;
  const std::string rest = R"(#include <bits/stdc++.h>
      #include <bits/stdc++.h>
      int main() { std::map<int, int> seen; for (int x; std::cin >> x;) ++seen[x]; std::cout << seen.size() << ' ' << __LINE__; })";
  playground.write("quick.cpp", "\n" + rest);
  playground.write("slow.cpp",
                   "#pragma GCC diagnostic push\n" + rest);  // after which gcc takes no such header
  for (const std::string name : {"quick", "slow"}) {
    const Reply reply = playground.pond({"run", name + ".cpp", "--keep", name}, "5 6 5");
    CHECK(reply.out == "2 4");
    REQUIRE(playground.run({"strip", name}).code == 0);
  }
  CHECK((read_file(playground / "quick") == read_file(playground / "slow")));
}

TEST_CASE("the compiler is held to the profile's limit on memory") {
  const Arena arena;
  arena.write("small.toml", "compile_memory_limit = \"80 MB\"\n[languages]\n\"C++17\" = []\n");
  constexpr int doublings = 18;  // which take about 150 MB
  std::string code =
      "#define TWICE(x) x x\n#define DROP(x)\n#define EXPAND_AND_DROP(x) DROP(x)\nEXPAND_AND_DROP(";
  for (int i = 0; i < doublings; ++i) code += "TWICE(";
  code += "a" + std::string(doublings + 1, ')') + "\nint main() {}\n";
  const JudgeReply judged = arena.judge_program(code, {"--profile", "small.toml"});
  CHECK(judged.verdict == "Compile Error");
  CHECK_CONTAINS(judged.message, "and its limit is 80 MB");
}

TEST_CASE("on duck the pool of mmap takes room in every program") {
  const Playground playground;
  const fs::path folder = verdict_case("duck-pool-takes-room");
  const auto judge_under = [&](const char* limit) {
    return judge_with(
        playground, {folder / "main.cpp", "-p", folder / "t", "--profile", "duck", "--memory-limit", limit});
  };
  const JudgeReply tight = judge_under("64MB");
  CHECK(tight.verdict == "Memory Limit Exceeded");
  CHECK_CONTAINS(tight.message, "pool");
  CHECK(judge_under("70MB").verdict == "Accepted");
}

TEST_CASE("a solution may ask 200 KB of questions before it reads a reply") {
  const fs::path folder = verdict_case("interactive-pipe-size");
  CHECK(judge_with(Playground(), {folder / "batch.cpp", "-p", folder / "pkg"}).verdict == "Accepted");
}

TEST_CASE("stress takes a reference in Python, and remembers the generator") {
  const Playground playground;
  const fs::path folder = verdict_case("stress-python-reference");
  std::vector<std::string> command{"stress", folder / "main.cpp", "--against", folder / "brute.py", "--runs",
                                   "2"};
  CHECK_CONTAINS(playground.pond(command).err, "with --generator");
  auto with_generator = command;
  with_generator.insert(with_generator.end(), {"--generator", folder / "gen.py"});
  CHECK(playground.pond(with_generator).code == 0);
  const Reply again = playground.pond(command);
  CHECK(again.code == 0);
  CHECK_CONTAINS(again.err, "gen.py, as last time");
}

TEST_CASE("stress gives a package's own generators new seeds, and run saves the input of a case") {
  const Adding adding;
  adding.write("p/gen.sh", "echo $1 ${2:-0}\n");
  adding.write("p/sum.sh", "read a b; echo $((a + b))\n");
  adding.write("p/valid.sh", "read a b; [ $b != 2 ]\n");
  adding.write("p/problem.toml", R"(reference = "sum.sh"
      validator = "valid.sh"
      cases = [{name = "seven", generator = "gen.sh", arguments = ["7"]}])");
  adding.write("a.cpp", Adding::program("if (b == 2) ++a;"));
  const Reply stressed = adding.pond({"stress", "a.cpp", "-p", "p", "--runs", "4", "--json"});
  CHECK_MESSAGE(stressed.code == 0, stressed.out);

  const auto save = [&](const char* file) {
    return adding.pond({"run", "a.cpp", "-p", "p", "--case", "seven", "--save-input", file}).code;
  };
  CHECK(save("seven.in") == 0);
  CHECK(read_file(adding / "seven.in") == "7 0\n");
  CHECK(save("right.cpp") == 2);
  CHECK(save("p/gen.sh") == 2);
  CHECK(adding.pond({"run", "a.cpp", "--save-input", "x.in"}, "1 2").code == 2);
}

}  // namespace pond::test
