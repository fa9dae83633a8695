#include "tests/helpers/fake_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "generator/knobs.hpp"
#include "judge_sim/run/machine.hpp"
#include "lineage/comments.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace pond::test {
namespace {

constexpr const char* no_times = "error: it names no times";

// What a fake source says of itself.
struct FakeProgram {
  explicit FakeProgram(const Code& code) : sha256(lineage::token_key(code.text)) {
    bool is_in_times = false;
    for (const Token& token : scan_code(code.text)) {
      if (token.is("microseconds") || token.is(";")) is_in_times = token.is("microseconds");
      if (is_in_times && token.kind == Token::Kind::number)
        times_ns.push_back(1000 * *parse_number<double>(token.text));
      if (token.kind == Token::Kind::string) fails_on = string_value(token);
    }
    for (const auto& knob : generator::find_knobs(code.text))
      if (knob.name == "cost") cost = *parse_number<double>(knob.value);
  }

  bool compiles() const { return !times_ns.empty(); }
  double time_ns(size_t test) const { return cost * times_ns[test % times_ns.size()]; }
  bool fails(const Case& test) const {
    return !fails_on.empty() && read_file(test.input).find(fails_on) != std::string::npos;
  }

  std::string sha256;
  std::vector<double> times_ns;
  std::string fails_on;
  double cost = 1;
};

struct FakePairs : PairTimer {
  std::optional<Pair> time_pair(size_t test, size_t) override {
    const Pair pair{time_of(0, test), time_of(1, test)};
    clock_ns += std::llround(pair[0] + pair[1]);
    ++count;
    return pair;
  }

  std::optional<Pair> time_uneven_pair(size_t test, size_t, int slow_side, double least_ns) override {
    Pair pair{time_of(0, test), time_of(1, test)};
    const double cutoff = std::max(least_ns, lost_by_far * pair[1 - slow_side]);
    if (pair[slow_side] <= cutoff) return std::nullopt;
    pair[slow_side] = cutoff;
    clock_ns += std::llround(pair[0] + pair[1]);
    ++count;
    return pair;
  }

  int64_t spent_ns() const override { return clock_ns; }

  std::function<double(int side, size_t test)> time_of;
  int64_t clock_ns = 0;
  size_t count = 0;
};

}  // namespace

std::string fake_source(const std::vector<int>& microseconds, const std::string& fails_on) {
  return fmt::format("int microseconds[] = {{{}}};\nconst char* fails_on = \"{}\";\n",
                     fmt::join(microseconds, ", "), fails_on);
}

double FakeRunner::measured(double time_ns) {
  return time_ns * std::exp(noise * std::normal_distribution<double>()(random_));
}

JudgeResult FakeRunner::judge(const Job& job) {
  ++judgings;
  const FakeProgram program(job.sources.at(0));
  const Problem& problem = job.context.problem;
  if (!program.compiles()) return {.verdict = Verdict::compile_error, .compiler_output = no_times};
  JudgeResult result{.score = 100, .seed = problem.seed, .code_sha256 = program.sha256};
  for (size_t index = 0; index < problem.cases.size(); ++index) {
    const Case& test = problem.cases[index];
    CaseResult& found =
        result.cases.emplace_back(CaseResult{.name = test.name, .timed = test.role != Case::Role::untimed});
    if (found.timed) found.samples_ns = {*(found.time_ns = std::llround(measured(program.time_ns(index))))};
    if (program.fails(test)) result.verdict = found.verdict = Verdict::wrong_answer;
  }
  result.time_ns = objective_time(result.cases, Objective::max);
  return result;
}

Compared FakeRunner::compare(const Job& job) {
  const std::array programs{FakeProgram(job.sources.at(0)), FakeProgram(job.sources.at(1))};
  Compared compared{.same_code = programs[0].sha256 == programs[1].sha256};
  if (compared.same_code && job.compare_plan.decides) return compared;
  ++comparisons;
  std::vector<CheckedCase> cases;
  for (const Case& test : job.context.problem.cases) {
    for (const int side : {0, 1}) {
      if (std::ranges::count(job.known[side], test.name, &CaseResult::name) > 0) continue;
      ++checks;
      if (job.compare_plan.checks_output && programs[side].fails(test))
        compared.failures[side] = {Verdict::wrong_answer, test.name + ": wrong", test.name};
    }
    if (test.role == Case::Role::untimed) continue;
    const std::array rough{measured(programs[0].time_ns(cases.size())),
                           measured(programs[1].time_ns(cases.size()))};
    cases.push_back({test.name, rough, std::llround(rough[0] + rough[1])});
  }
  if (compared.failed() || job.compare_plan.rounds == 0) return compared;

  compared.identical_output = true;
  FakePairs timer;
  timer.time_of = [&](int side, size_t test) { return measured(programs[side].time_ns(test)); };
  Rounds rounds(cases, job.compare_plan, Draws(), far_slower_side(cases, job.compare_plan.objective));
  rounds.run(timer);
  pairs += timer.count;
  compared.conclusion = rounds.conclusion();
  compared.round_ns = rounds.round_ns();
  return compared;
}

void FakeRunner::run(const std::vector<Job>& jobs, const Report& report) {
  for (size_t index = 0; index < jobs.size(); ++index) {
    const Job& job = jobs[index];
    JobResult result{job.setting};
    result.setting.machine = machine_name();
    result.setting.compiler = "fake 1.0";
    if (job.task == Task::judge) result.judged = judge(job);
    if (job.task == Task::compare) result.compared = compare(job);
    for (const Code& code : job.task == Task::build ? job.sources : std::vector<Code>()) {
      ++builds;
      const FakeProgram program(code);
      result.built.push_back({program.compiles() ? program.sha256 : "", program.compiles() ? "" : no_times});
    }
    result.judged.setting = result.setting;
    if (const auto meanwhile = after_job) meanwhile(job);
    report(index, result);
  }
}

}  // namespace pond::test
