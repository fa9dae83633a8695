#include "judge_sim/comparer.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "judge_sim/check/test_data.hpp"
#include "judge_sim/parallel.hpp"
#include "judge_sim/run/machine.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"

namespace pond {
namespace {

constexpr size_t most_surveys = 512;                // of 12 KB each
constexpr int64_t least_checking_ns = 250'000'000;  // however small the budget
constexpr int64_t usual_overhead_ns = 5'000'000;    // of starting a run and checking it

bool is_timed(const Case& test) { return test.role != Case::Role::untimed; }

}  // namespace

// One comparison.
class Comparer::Match : public PairTimer {
 public:
  Match(Comparer& comparer, const Code& a, const Code& b, const ComparePlan& plan, const KnownCases& known)
      : comparer_(comparer),
        problem_(comparer.problem_),
        codes_{&a, &b},
        plan_(plan),
        known_(known),
        draws_(std::random_device()(), false) {
    comparer.opening_ns_ = 0;
  }

  Compared run() {
    const bool needs_runs = build() && !(plan_.decides && compared_.same_code);
    if (needs_runs && check() && plan_.rounds != 0) time();
    compared_.warnings.assign(warnings_.begin(), warnings_.end());
    return compared_;
  }

  std::optional<Pair> time_pair(size_t timed_index, size_t round) override {
    const size_t test = timed_[timed_index];
    show_progress(test, round);
    // Surveys come first, so that nothing runs between the two halves of a pair.
    std::array case_runs{surveyed_run(0, test, round), surveyed_run(1, test, round)};
    Pair times{};
    const int first = draws_.first_side(round);
    for (const int side : {first, 1 - first}) times[side] = time_side(side, test, case_runs[side]);
    return compared_.failed() ? std::nullopt : std::optional(times);
  }

  std::optional<Pair> time_uneven_pair(size_t timed_index, size_t round, int slow_side,
                                       double least_ns) override {
    const size_t test = timed_[timed_index];
    const int fast_side = 1 - slow_side;
    show_progress(test, round);
    CaseRun fast = surveyed_run(fast_side, test, round);
    Pair times{};
    times[fast_side] = time_side(fast_side, test, fast);
    times[slow_side] = std::max(least_ns, lost_by_far * times[fast_side]);
    CaseRun slow(programs_[slow_side][0], comparer_.open(test), problem_.limits);
    return !compared_.failed() && slow.outlasts(std::llround(times[slow_side])) ? std::optional(times)
                                                                                : std::nullopt;
  }

  int64_t spent_ns() const override {
    const int64_t set_up_ns = building_ns_ + comparer_.opening_ns_;
    return watch_.elapsed_ns() - std::max<int64_t>(set_up_ns - plan_.budget_ns / 3, 0);
  }

 private:
  void show_progress(size_t test, size_t round) const {
    if (!plan_.rounds)
      log::progress(fmt::format("{}: pair {}, about {} left at most", problem_.cases[test].name, round + 1,
                                format_wait(std::max<int64_t>(plan_.budget_ns - spent_ns(), 0))));
  }

  double time_side(int side, size_t test, CaseRun& case_run) {
    const auto time = case_run.time();
    if (case_run.failed()) compared_.failures[side] = failure_of(case_run, test);
    keep_warnings(side, case_run);
    return static_cast<double>(time.value_or(0));
  }

  bool build() {
    log::progress("compiling");
    in_parallel(2, [&](size_t side) {
      const Build build = comparer_.builder_.build(*codes_[side], problem_);
      if (build.program) programs_[side] = {*build.program};
      if (!build.program) compared_.failures[side] = {Verdict::compile_error, build.messages};
    });
    building_ns_ = watch_.elapsed_ns();
    if (compared_.failed()) return false;
    compared_.same_code = programs_[0][0].image.sha256 == programs_[1][0].image.sha256;
    return true;
  }

  // Links only the layouts that will be drawn.
  void link_layouts() {
    const Stopwatch watch;
    log::progress("linking");
    for (auto& programs : programs_) programs.resize(layout_count);
    in_parallel(2 * std::min(layout_count, plan_.rounds.value_or(layout_count)), [&](size_t i) {
      const int side = static_cast<int>(i % 2);
      const size_t layout = draws_.layout(side, i / 2);
      const Build build = comparer_.builder_.build(*codes_[side], problem_, nth_layout(layout));
      if (!build.program)
        throw ToolError("{} does not link at another offset; try --as-linked\n{}", codes_[side]->label,
                        build.messages);
      programs_[side][layout] = *build.program;
    });
    building_ns_ += watch.elapsed_ns();
  }

  std::optional<Failure> failure_of(const CaseRun& case_run, size_t test) const {
    const CaseResult result = case_run.result();
    if (result.verdict == Verdict::accepted) return std::nullopt;
    return Failure{result.verdict, fmt::format("{}: {}", problem_.cases[test].name, result.message),
                   problem_.cases[test].name};
  }

  void keep_warnings(int side, const CaseRun& case_run) {
    for (const auto& warning : case_run.warnings())
      warnings_.insert(fmt::format("{}: {}", "AB"[side], warning));
  }

  bool adopt_known_case(int side, size_t test) {
    const Case& own = problem_.cases[test];
    const auto known = std::ranges::find(known_[side], own.name, &CaseResult::name);
    if (known == known_[side].end() || (is_timed(own) && !known->time_ns)) return false;
    Checked& checked = checked_[side];
    checked.rough_ns.push_back(static_cast<double>(known->time_ns.value_or(0)));
    checked.wall_ns.push_back(known->time_ns.value_or(0) + usual_overhead_ns);
    checked.output_digests += known->output_sha256;
    return true;
  }

  // Returns the output, if there is one and it is wanted. A wrong answer is an output too.
  std::optional<std::string> check_case(int side, size_t test) {
    Fixture& fixture = comparer_.open(test);
    Limits limits = problem_.limits;
    if (!plan_.decides)
      limits.time_ns = std::min(limits.time_ns, std::max(plan_.budget_ns, least_checking_ns) - spent_ns());
    is_out_of_budget_ |= limits.time_ns <= 0;
    if (is_out_of_budget_) return std::nullopt;
    CaseRun case_run(programs_[side][0], fixture, limits);
    if (!plan_.checks_output) case_run.ignore_output();
    const Stopwatch watch;
    Checked& checked = checked_[side];
    checked.rough_ns.push_back(static_cast<double>(case_run.check().value_or(0)));
    checked.wall_ns.push_back(watch.elapsed_ns() + case_run.eviction_ns());
    const CaseResult result = case_run.result();
    is_out_of_budget_ = result.verdict == Verdict::time_limit && limits != problem_.limits;
    if (is_out_of_budget_) return std::nullopt;
    checked.output_digests += result.output_sha256;
    if (!checked.failure) checked.failure = failure_of(case_run, test);
    keep_warnings(side, case_run);
    if (case_run.failed() && result.verdict != Verdict::wrong_answer) compared_.difference.reset();
    return compared_.difference ? std::optional(case_run.output()) : std::nullopt;
  }

  void check_cases(const std::array<bool, 2>& is_new) {
    const PinnedCore core;
    for (size_t test = 0; test < problem_.cases.size() && !is_out_of_budget_; ++test) {
      log::progress(problem_.cases[test].name + ": checking");
      std::array<std::optional<std::string>, 2> outputs;
      const int first = draws_.first_side(test);
      for (const int side : {first, 1 - first})
        if (is_new[side] && (!checked_[side].failure || compared_.difference) &&
            !adopt_known_case(side, test))
          outputs[side] = check_case(side, test);
      if (outputs[0] && outputs[1])
        comparer_.open(test).add_difference(*outputs[0], *outputs[1], *compared_.difference);
    }
  }

  // Returns whether both have passed every case.
  bool check() {
    std::array<bool, 2> is_new{};
    for (const int side : {0, 1}) {
      const auto earlier = comparer_.checked_.find(programs_[side][0].image.sha256);
      is_new[side] = earlier == comparer_.checked_.end();
      if (!is_new[side]) checked_[side] = earlier->second;
    }
    if (is_new[0] && is_new[1] && known_[0].empty() && known_[1].empty()) compared_.difference.emplace();
    check_cases(is_new);
    compared_.failures = {checked_[0].failure, checked_[1].failure};
    compared_.is_checked = plan_.checks_output && !is_out_of_budget_;
    if (is_out_of_budget_) {
      compared_.difference.reset();
      warnings_.insert("the budget ended before every case was checked");
      return false;
    }
    if (plan_.checks_output)
      for (const int side : {0, 1}) comparer_.checked_[programs_[side][0].image.sha256] = checked_[side];
    compared_.identical_output = compared_.difference ? compared_.difference->differing == 0
                                                      : !compared_.failed() && checked_[0].output_digests ==
                                                                                   checked_[1].output_digests;
    return !compared_.failed();
  }

  CaseRun surveyed_run(int side, size_t test, size_t round) {
    const Program& program = programs_[side][draws_.layout(side, round)];
    if (comparer_.surveys_.size() > most_surveys) comparer_.surveys_.clear();
    CaseRun::Survey& survey = comparer_.surveys_[{program.image.sha256, test}];
    CaseRun case_run(program, comparer_.open(test), problem_.limits, survey);
    if (!plan_.checks_output) case_run.ignore_output();
    survey = case_run.survey();
    return case_run;
  }

  void time() {
    std::vector<CheckedCase> cases;
    for (size_t test = 0; test < problem_.cases.size(); ++test) {
      if (!is_timed(problem_.cases[test])) continue;
      const auto& [a, b] = checked_;
      timed_.push_back(test);
      cases.push_back({problem_.cases[test].name,
                       {a.rough_ns[test], b.rough_ns[test]},
                       a.wall_ns[test] + b.wall_ns[test]});
    }
    // No layout makes a program several times slower, so such a gap is timed as linked, unless it then
    // shrinks.
    if (const auto slow_side = far_slower_side(cases, plan_.objective)) {
      run_rounds(Rounds(cases, plan_, draws_, plan_.stops_slow_runs ? slow_side : std::nullopt));
      const auto& ratio = compared_.conclusion.overall;
      if (!ratio || compared_.interrupted || plan_.as_linked ||
          std::max(ratio->median, 1 / ratio->median) > lost_by_far)
        return;
    }
    draws_ = Draws(std::random_device()(), !plan_.as_linked);
    run_rounds(Rounds(cases, plan_, draws_));
  }

  void run_rounds(Rounds rounds) {
    try {
      if (draws_.varies_layout() && (plan_.decides || spent_ns() < plan_.budget_ns)) link_layouts();
      compared_.start_ns = watch_.elapsed_ns();
      const PinnedCore core;
      rounds.run(*this);
    } catch (const Interrupted&) {
      compared_.interrupted = true;
    }
    compared_.round_ns = rounds.round_ns();
    compared_.conclusion = compared_.failed() ? Conclusion() : rounds.conclusion();
  }

  Comparer& comparer_;
  const Problem& problem_;
  std::array<const Code*, 2> codes_;
  ComparePlan plan_;
  const KnownCases& known_;
  Draws draws_;
  Stopwatch watch_;
  int64_t building_ns_ = 0;
  std::array<std::vector<Program>, 2> programs_;  // as linked, and later one for each layout
  std::array<Checked, 2> checked_;
  bool is_out_of_budget_ = false;  // while checking
  std::vector<size_t> timed_;      // the problem's cases that count
  std::set<std::string> warnings_;
  Compared compared_;
};

Comparer::Comparer(const Builder& builder, Problem problem)
    : builder_(builder), problem_(std::move(problem)) {
  if (std::ranges::none_of(problem_.cases, is_timed))
    throw InputError("{} has no timed case; name one with --case", problem_.id);
  make_tests(problem_);
}

Compared Comparer::compare(const Code& a, const Code& b, const ComparePlan& plan, const KnownCases& known) {
  return Match(*this, a, b, plan, known).run();
}

Fixture& Comparer::open(size_t test) {
  const auto found = std::ranges::find(open_, test, [](const auto& entry) { return entry.first; });
  if (found != open_.end()) {
    open_.splice(open_.begin(), open_, found);
  } else {
    const Stopwatch watch;
    if (open_.size() == most_open_cases) open_.pop_back();
    open_.emplace_front(test, make_fixture(builder_, problem_, problem_.cases[test], problem_.seed));
    opening_ns_ += watch.elapsed_ns();
  }
  return *open_.front().second;
}

}  // namespace pond
