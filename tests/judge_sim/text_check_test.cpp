#include "judge_sim/check/text_check.hpp"

#include "tests/helpers/playground.hpp"

namespace pond {

TEST_CASE("the text rule ignores only trailing spaces and final blank lines") {
  CHECK(check_text("a b  \r\nc\n\n \n", "a b\nc").fault.empty());
  CHECK(check_text("", "\n").fault.empty());
  CHECK(check_text("a  b", "a b").fault == "line 1, column 3: found ' b', expected 'b'");
  CHECK(check_text("\na", "a").fault == "line 1, column 1: found the end of the line, expected 'a'");
  CHECK(check_text("1\n", "1\n2\n").fault == "line 2, column 1: found the end of the output, expected '2'");
  CHECK(check_text("10 2345", "10 2346").fault == "line 1, column 4: found '2345', expected '2346'");
}

TEST_CASE("with a tolerance, words that are not numbers must match") {
  CHECK(check_numbers("Case 1: +1.0000001", "Case 1:\n1", 1e-6).fault.empty());
  CHECK(check_numbers("inf 1e400", "inf 1.0000001e400", 1e-6).fault.empty());
  CHECK_CONTAINS(check_numbers("yes", "Yes", 1).fault, "found 'yes', expected 'Yes'");
  CHECK_CONTAINS(check_numbers("1", "1 2", 1).fault, "word 2 of the output: found its end");
  CHECK(check_numbers("nan", "nan", 1).verdict == Verdict::wrong_answer);
  CHECK(check_numbers("1x", "1", 1).verdict == Verdict::wrong_answer);
  CHECK(check_numbers("1", "inf", 1).verdict == Verdict::wrong_answer);
  CHECK(check_numbers("1 5 5", "1 2 3", 0.1).over_tolerance == 2);
  CHECK(check_numbers("0.01", "0.01", 0.1).zeros_would_pass);
  CHECK_FALSE(check_numbers("0.01", "0.01", 0.001).zeros_would_pass);
}

TEST_CASE("ignore_case lets letters match in either case, and nothing else") {
  CHECK(check_text("YES\nno 1\n", "Yes\nNo 1\n", true).fault.empty());
  CHECK(check_text("YES no", "Yes Yes", true).fault == "line 1, column 5: found 'no', expected 'Yes'");
  CHECK(!check_text("YES\n1", "Yes 1", true).fault.empty());
  CHECK(check_numbers("YES 1.0", "Yes 1", 1e-6, true).fault.empty());
}

}  // namespace pond
