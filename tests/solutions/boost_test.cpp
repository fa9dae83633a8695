// The run time of boosted sources, against the C and C++ libraries. A program makes seeded calls on a seeded
// input, and must print the same with and without solutions/common/boost/.
#include <algorithm>

#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

class BoostedPrograms : public Playground {
 public:
  BoostedPrograms() { build("stdio.c", "plain_c", {"-x", "c"}); }

  void build(const char* file, const char* program, std::vector<std::string> flags) const {
    flags.insert(flags.begin(),
                 {"g++", "-Wall", "-Wextra", "-Werror", "-Wno-format-overflow", "-o", program});
    flags.push_back(programs_ / file);
    const Reply built = run(flags);
    REQUIRE_MESSAGE(built.code == 0, built.err);
  }

  void build_boosted(const char* file, const char* program, std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"-O1", "-I", test_file("../solutions"), "-include", programs_ / "prelude.h"});
    build(file, program, flags);
  }

  void check_alike(const char* plain, const char* boosted, const std::vector<std::string>& mode = {}) const {
    constexpr int seeds = 12;
    size_t printed = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const std::string input = run({path() / "plain_c", std::to_string(seed), "input"}).out;
      const auto reply_of = [&](const char* program) {
        std::vector<std::string> command{path() / program, std::to_string(seed)};
        command.insert(command.end(), mode.begin(), mode.end());
        return run(command, input);
      };
      const Reply expected = reply_of(plain), found = reply_of(boosted);
      const auto same_bytes = std::ranges::mismatch(expected.out, found.out).in1 - expected.out.begin();
      INFO("seed ", seed, ", byte ", same_bytes, ": ", expected.out.substr(same_bytes, 40));
      CHECK(expected.code == 0);
      CHECK(found.code == 0);
      CHECK(bool{found.out == expected.out});
      printed += expected.out.size();
    }
    CHECK(printed > 1'000'000);
  }

 private:
  fs::path programs_ = test_file("solutions/programs/boost");
};

TEST_CASE("boosted stdio in C does what the library does") {
  const BoostedPrograms programs;
  programs.build_boosted("stdio.c", "boosted", {"-x", "c", "-DPOND_HOLDS_OUTPUT=1"});
  programs.check_alike("plain_c", "boosted");
  programs.build_boosted("stdio.c", "vectorised", {"-x", "c", "-march=native", "-DPOND_HOLDS_OUTPUT=1"});
  programs.check_alike("plain_c", "vectorised");
}

TEST_CASE("boosted streams, stdio and operator new do what the libraries do, in any mixture") {
  const BoostedPrograms programs;
  programs.build("streams.cpp", "plain", {"-std=c++11"});
  programs.build_boosted("streams.cpp", "holding", {"-std=c++11", "-DPOND_HOLDS_OUTPUT=1"});
  for (const char* mode : {"mixed", "unsynced"}) programs.check_alike("plain", "holding", {mode});

  INFO("where output is not held, even each buffer is emptied when the library would empty it");
  programs.build_boosted("streams.cpp", "flushing", {"-std=c++20", "-DPOND_HOLDS_OUTPUT=0"});
  for (const char* mode : {"raw", "direct"}) programs.check_alike("plain", "flushing", {mode});
}

}  // namespace
}  // namespace pond::test
