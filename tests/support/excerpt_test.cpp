#include "support/excerpt.hpp"

#include "support/text.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("a long text is cut to its start and its end, and a short one is left whole") {
  std::string text;
  for (int line = 1; line <= 200; ++line) text += std::to_string(line) + "\n";
  CHECK(start_and_end(text) == text);
  CHECK(start_and_end("").empty());
  const std::string cut = start_and_end(text + "201\n");
  CHECK(cut.starts_with("1\n2\n"));
  CHECK_CONTAINS(cut, "\n40\n... 425 bytes in 121 lines left out");
  CHECK_CONTAINS(cut, "...\n162\n");
  CHECK(cut.ends_with("\n201\n"));
  CHECK(lines_of(start_and_end(std::string(300, '\n'))).size() == 81);
}

TEST_CASE("one huge line is cut between characters") {
  std::string text;
  for (int i = 0; i < 10'000; ++i) text += "池";
  const std::string cut = start_and_end(text);
  const auto lines = lines_of(cut);
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == text.substr(0, 4095));
  CHECK(lines[2] == text.substr(0, 4095));
}

}  // namespace pond::test
