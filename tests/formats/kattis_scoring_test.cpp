// How a Kattis package's keys make a verdict and a score.
#include "tests/helpers/scoring.hpp"
#include "workflow/setup/verify.hpp"

namespace pond::test {
namespace {

// A sample, and the secret cases a/1, a/2, b/1 and b/2.
Problem kattis_with(const std::string& yaml, Files files) {
  files["problem.yaml"] = yaml;
  for (const char* name : {"sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"})
    for (const char* extension : {"in", "ans"}) files[fmt::format("data/{}.{}", name, extension)] = "";
  return loaded(files);
}

// With the text of the testdata.yaml in data/, and of that in secret/.
Problem legacy_scoring(const std::string& root, const std::string& secret, const std::string& yaml = "") {
  return kattis_with("type: scoring\n" + yaml, {{"data/testdata.yaml", root},
                                                {"data/sample/testdata.yaml", "accept_score: 0\n"},
                                                {"data/secret/testdata.yaml", secret},
                                                {"output_validators/check.sh", ""}});
}

Problem scoring_2025(Files files) {
  return kattis_with("problem_format_version: 2025-09\ntype: scoring\n", std::move(files));
}

const char* const ignoring_sample = "on_reject: continue\ngrader_flags: ignore_sample\n";
const Verdicts first_secret_wrong{{"secret/a/1", Verdict::wrong_answer}};

}  // namespace

TEST_CASE("the legacy default grader follows its flags, which groups inherit") {
  const std::pair<const char*, const char*> examples[] = {
      {"accept_score: 25", "Wrong Answer 75"},
      {"accept_score: 25\non_reject: break", "Wrong Answer 0"},
      {"accept_score: 25\nreject_score: -5", "Wrong Answer 70"},
      {"accept_score: 100\ngrader_flags: min", "Wrong Answer 0"},
      {"accept_score: 100\ngrader_flags: avg", "Wrong Answer 75"},
      {"accept_score: 100\ngrader_flags: min max", "Wrong Answer 100"},
      {"accept_score: 5\ngrader_flags: always_accept", "Accepted 15 of 20, partial"},
      {"accept_score: 25\ngrader_flags: accept_if_any_accepted", "Accepted 75, partial"}};
  for (const auto& [secret, outcome] : examples) {
    INFO(std::string(secret));
    CHECK(scored(legacy_scoring(ignoring_sample, secret), first_secret_wrong) == outcome);
  }
  const Verdicts two{{"secret/a/1", Verdict::wrong_answer}, {"secret/b/1", Verdict::time_limit}};
  CHECK(scored(legacy_scoring(ignoring_sample, ""), two) == "Time Limit Exceeded 2 of 4");
  CHECK(scored(legacy_scoring(ignoring_sample, "grader_flags: first_error"), two) == "Wrong Answer 2 of 4");
  CHECK(scored(kattis_with("", {{"data/testdata.yaml", "on_reject: continue"}}), two) ==
        "Time Limit Exceeded 60");
}

TEST_CASE("ignore_sample leaves the samples out, unless their failure ends the judging") {
  const Verdicts sample_wrong{{"sample/1", Verdict::wrong_answer}};
  CHECK(scored(legacy_scoring(ignoring_sample, "accept_score: 25"), sample_wrong) == "Accepted 100");
  CHECK(scored(legacy_scoring("grader_flags: ignore_sample", "accept_score: 25"), sample_wrong) ==
        "Wrong Answer 0");
  CHECK(scored(legacy_scoring("on_reject: continue", "accept_score: 25"), sample_wrong) ==
        "Wrong Answer 100");
}

TEST_CASE("a legacy validator's scores are held against the range") {
  const Points sevens{{"secret/a/1", 7}, {"secret/a/2", 7}, {"secret/b/1", 7}, {"secret/b/2", 9}};
  const auto outcome = [&](const char* secret, const char* more = "") {
    return scored(legacy_scoring(ignoring_sample, secret, std::string("validation: custom score\n") + more),
                  {}, sevens);
  };
  CHECK(outcome("range: 0 100") == "Accepted 30, partial");
  CHECK(outcome("range: 0 9\ngrader_flags: max") == "Accepted 9 of 9");
  CHECK(outcome("range: -inf +inf") == "Accepted 30");
  CHECK(outcome("", "grading: {objective: min, range: 10 inf}") == "Accepted 30, partial");
  CHECK(outcome("", "grading: {objective: min, range: 30 inf}") == "Accepted 30");
}

TEST_CASE("since 2025-09, only a folder with a test_group.yaml is a group") {
  CHECK(scored(scoring_2025({}), first_secret_wrong) == "Wrong Answer 75");
  const auto outcome = [](const std::string& secret, const std::string& a, const std::string& b,
                          const Verdicts& verdicts) {
    return scored(scoring_2025({{"data/secret/test_group.yaml", secret},
                                {"data/secret/a/test_group.yaml", "max_score: 40\n" + a},
                                {"data/secret/b/test_group.yaml", "max_score: 60\n" + b}}),
                  verdicts);
  };
  CHECK(outcome("", "", "", {}) == "Accepted 100");
  CHECK(outcome("", "", "", first_secret_wrong) == "Wrong Answer 60");
  CHECK(outcome("", "score_aggregation: sum", "", first_secret_wrong) == "Wrong Answer 80");
  CHECK(outcome("", "", "require_pass: secret/a", first_secret_wrong) == "Wrong Answer 0");
  CHECK(outcome("score_aggregation: min", "score_aggregation: sum", "", first_secret_wrong) ==
        "Wrong Answer 20 of 40");
  CHECK(outcome("score_aggregation: pass-fail", "", "", first_secret_wrong) == "Wrong Answer 0");
  CHECK(outcome("require_pass: sample", "", "", {{"sample/1", Verdict::wrong_answer}}) == "Wrong Answer 0");
  CHECK_CONTAINS(error_of([&] { outcome("", "require_pass: secret/z", "", {}); }),
                 "secret/z, which is no group");
}

TEST_CASE("since 2025-09, a validator scores the secret cases and not the samples") {
  const Problem bounded = scoring_2025({{"output_validator/check.sh", ""}});
  CHECK(bounded.find_case("sample/1").marking == Case::Marking::by_verdict);
  CHECK(scored(bounded, {}, {{"secret/a/1", 5}}) == "Accepted 80, partial");
  const Files unbounded{{"data/secret/test_group.yaml", "max_score: unbounded"}};
  CHECK(scored(scoring_2025(changed(unbounded, {{"output_validator/check.sh", ""}})), {},
               {{"secret/a/1", 500}}) == "Accepted 500");
  CHECK_CONTAINS(error_of([&] { scoring_2025(unbounded); }), "needs a max_score");
}

TEST_CASE("submissions.yaml states scores and verdicts, of the whole and of groups") {
  const auto unmet = [](const std::string& rules) {
    const Problem problem = scoring_2025({{"data/secret/a/test_group.yaml", "max_score: 40"},
                                          {"data/secret/b/test_group.yaml", "max_score: 60"},
                                          {"submissions/rejected/a.cpp", ""},
                                          {"submissions/submissions.yaml", "rejected/*: " + rules}});
    return unmet_expectation(problem.solutions.at(0), result_with(problem, first_secret_wrong));
  };
  CHECK(
      unmet("{score: 60, secret/b: {score: [50, 60], permitted: [AC]}, secret/a: {required: [WA]}}").empty());
  CHECK(unmet("{score: 40}") == "it scores 60, and not 40");
  CHECK(unmet("{secret/a: {score: [1, 40]}}") == "it scores 0 on secret/a, and not 1 to 40");
  CHECK(unmet("{secret/a: {permitted: [AC]}}") == "it gets Wrong Answer on secret/a/1");
  CHECK(unmet("{secret/b: {required: [TLE]}}") == "no case of secret/b gets Time Limit Exceeded");
}

}  // namespace pond::test
