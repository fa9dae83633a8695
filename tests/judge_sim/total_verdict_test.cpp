#include "judge_sim/judge.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("Library Checker ranks a presentation error with a crash, and above a wrong answer") {
  const CaseResult right;
  const CaseResult wrong{.verdict = Verdict::wrong_answer};
  const CaseResult malformed{.verdict = Verdict::wrong_answer, .is_malformed = true};
  const CaseResult crash{.verdict = Verdict::runtime_error};
  using enum TotalVerdict;
  CHECK(total_verdict({right, wrong, crash}, worst_failure) == Verdict::runtime_error);
  CHECK(total_verdict({wrong, malformed, crash}, worst_failure) == Verdict::wrong_answer);
  CHECK(total_verdict({crash, malformed}, worst_failure) == Verdict::runtime_error);
  CHECK(total_verdict({right, wrong, crash}, first_failure) == Verdict::wrong_answer);
  CHECK(total_verdict({right}, worst_failure) == Verdict::accepted);
}

}  // namespace pond::test
