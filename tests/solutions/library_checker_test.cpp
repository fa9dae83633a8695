// The Library Checker solutions, away from their own cases and profile.
#include "judge_sim/run/machine.hpp"
#include "support/hash.hpp"
#include "tests/helpers/judging.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

bool runs_fast_io() { return missing_features({"avx2", "fma", "bmi2"}).empty(); }

TEST_CASE("fast I/O is accepted on duck.ac's profile" * doctest::skip(!runs_fast_io())) {
  const JudgeReply judged = judge_with(Playground(), {"many_aplusb", "--profile", "duck", "--case", "small"});
  CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
}

TEST_CASE(
    "a bundled problem takes the tests and the checker of a listed clone, which accepts its padded numbers" *
    doctest::skip(!runs_fast_io())) {
  const Playground playground;
  const std::string input = "2 2\n1 2\n3 4\n", answer = "3 10 8\n";
  playground.write("pond.toml", "problems = ['clone']");
  playground.write("clone/common/random.h", "");
  write_files(playground, "clone/convolution/convolution_mod",
              {{"info.toml", "timelimit = 5.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n"},
               {"hash.json",
                Json::object({{"example_00.in", sha256(input)}, {"example_00.out", sha256(answer)}}).dump()},
               {"gen/example_00.in", input},
               {"sol/correct.cpp", "#include <stdio.h>\nint main() { puts(\"3 10 8\"); }\n"},
               {"checker.cpp", R"(#include <stdio.h>
                  int main(int, char** files) {
                    FILE *output = fopen(files[2], "r"), *answer = fopen(files[3], "r");
                    for (long found, right; fscanf(answer, "%ld", &right) == 1;)
                      if (fscanf(output, "%ld", &found) != 1 || found != right) return 1;
                  })"}});
  const JudgeReply judged = judge_with(playground, {"convolution_mod", "--case", "example_00"});
  CHECK_MESSAGE(judged.verdict == "Accepted", judged.message);
}

}  // namespace
}  // namespace pond::test
