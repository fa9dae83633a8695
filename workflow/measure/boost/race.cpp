#include "workflow/measure/boost/race.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/notation.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/measure/boost/recompile.hpp"
#include "workflow/measure/compare.hpp"
#include "workspace/build.hpp"

namespace pond::boosting {
namespace {

// A first look settles a large gain or loss, unless an interval is cheap. Otherwise the step gets its share
// of the time that is left.
constexpr size_t first_look_rounds = 3;
constexpr size_t most_step_rounds = 200;
constexpr int64_t budget_parts_per_second_look = 12;  // at least
constexpr int64_t cheap_round_ns = 200'000'000;
constexpr double clear_gain = 0.8;
constexpr double clear_loss = 1.15;
constexpr double likely_gain = 0.98;  // enough where the interval still holds 1

// Shares of the budget, by a case's time.
constexpr int64_t budget_parts_per_quick_case = 800;  // two of those are raced
constexpr int64_t budget_parts_per_slow_case = 200;   // one of those trains
constexpr int64_t budget_parts_per_slowest_case = 100;
constexpr int64_t most_shrinkage = 8;

bool is_gain(const Ratio& ratio) {
  return ratio.change() == Change::faster ||
         (ratio.change() == Change::inconclusive && ratio.median < likely_gain);
}

class StepRace {
 public:
  StepRace(const Original& original, Runner& runner, const RacePlan& plan)
      : original_(original),
        runner_(runner),
        plan_(plan),
        draft_(first_draft(original.source)),
        leader_(on_race_cases(original.source)),
        leaders_cases_(plan.judged) {
    for (const Case& test : plan.cases)
      round_ns_ += 2 * std::ranges::find(plan.judged, test.name, &CaseResult::name)->time_ns.value_or(0);
  }

  Raced run() {
    for (size_t index = 0; index < plan_.steps.size(); ++index) {
      const Step& step = plan_.steps[index];
      StepResult& result = raced_.steps.emplace_back(StepResult{step.name, step.by_hand});
      const auto objection = attempt(index, result.ratio);
      result.kept = !objection;
      result.reason = objection.value_or(draft_.assembly.empty() ? "it is faster"
                                                                 : "it is faster, from " + draft_.compiler);
      log::info(
          "step {} of {}, {}: {}", index + 1, plan_.steps.size(), step.name,
          result.kept ? fmt::format("kept, {:.2f} times as fast", 1 / result.ratio->median) : "dropped");
    }
    return raced_;
  }

 private:
  int64_t left_ns() const { return plan_.budget_ns - watch_.elapsed_ns(); }

  Source on_race_cases(Source source) const {
    source.problem->cases = plan_.cases;
    source.problem->groups.clear();
    return source;
  }

  // "clang" stands for "clang-pgo" too.
  bool is_skipped(const Step& step) const {
    const std::string name = lower(step.name);
    return std::ranges::any_of(plan_.skipped, [&](const std::string& skipped) {
      return name == skipped || name.starts_with(skipped + "-");
    });
  }

  int64_t first_look_ns(const Step& step) const {
    const int64_t trained_checked_and_timed = (step.compilations > 2 ? 1 : 0) + 1 + first_look_rounds;
    return step.compilations * compiling_ns_ + trained_checked_and_timed * round_ns_;
  }

  std::vector<Step> steps_after(size_t index) const {
    std::vector<Step> later(plan_.steps.begin() + index + 1, plan_.steps.end());
    std::erase_if(later, [&](const Step& step) { return is_skipped(step); });
    return later;
  }

  int64_t left_after_first_looks_ns(const std::vector<Step>& steps) const {
    int64_t left = left_ns();
    for (const Step& step : steps) left -= first_look_ns(step);
    return left;
  }

  // A step leaves room for the later ones that promise more. Where judging alone passes the budget, the wait
  // should not be for nothing.
  bool can_afford(size_t index) const {
    const Step& step = plan_.steps[index];
    if (plan_.budget_ns <= 0 && raced_.candidates.empty() && step.promise == Promise::much) return true;
    std::vector<Step> ahead = steps_after(index);
    std::erase_if(ahead, [&](const Step& later) { return later.promise <= step.promise; });
    return compiling_ns_ == 0 || first_look_ns(step) <= left_after_first_looks_ns(ahead);
  }

  // The step's share of what is left once each later one has had its first look.
  int64_t second_look_ns(size_t index) const {
    const std::vector<Step> later = steps_after(index);
    const int64_t share = left_after_first_looks_ns(later) / (std::ssize(later) + 1);
    return std::clamp<int64_t>(share, 0,
                               std::max<int64_t>(plan_.budget_ns, 0) / budget_parts_per_second_look);
  }

  // Returns why the step is dropped, if it is.
  std::optional<std::string> attempt(size_t index, std::optional<Ratio>& ratio) {
    const Step& step = plan_.steps[index];
    constexpr const char* out_of_time = "the budget has no room for it";
    if (is_skipped(step)) return "it was skipped on request";
    if (step.compilations > 1 && !can_afford(index)) return out_of_time;
    const Stopwatch watch;
    const Proposal proposal = step.propose(original_, draft_);
    if (const auto* declined = std::get_if<Declined>(&proposal)) return declined->reason;
    if (step.compilations == 1 && !can_afford(index)) return out_of_time;

    const auto& draft = std::get<Draft>(proposal);
    const auto source = source_of(original_.workspace, original_.source, draft);
    if (!source) return "the file would pass the judge's limit on its size";
    Source rival = on_race_cases(*source);
    log::progress(
        fmt::format("{}: compiling, about {} left", step.name, format_wait(std::max<int64_t>(left_ns(), 0))));
    const Built built = runner_.run_one(job_for(original_.workspace, Task::build, rival)).built.at(0);
    if (step.compilations == 1 || compiling_ns_ == 0)
      compiling_ns_ = std::max({compiling_ns_, watch.elapsed_ns() / step.compilations, int64_t{1}});
    if (built.code_sha256.empty()) return "the judge's compiler refuses it: " + first_error(built.messages);
    if (changes_fusing(draft, *source)) return "it changes which floating-point operations are fused";

    const Compared compared = time_against_leader(rival, index);
    ratio = compared.conclusion.overall;
    if (auto reason = objection_to(compared)) return reason;
    draft_ = draft;
    leader_ = std::move(rival);
    leaders_cases_ = rivals_cases(compared);
    raced_.candidates.push_back({index, *source});
    return std::nullopt;
  }

  // A prelude may change what is inlined, and so what is fused. Pragmas and other compilers turn fusing off.
  bool changes_fusing(const Draft& draft, const Source& source) const {
    return original_.habits.computes_reals() && draft.pragmas.empty() && draft.assembly.empty() &&
           !original_.habits.fuses_like(Habits(builder_for(original_.workspace, source), source));
  }

  bool changes_output(const Compared& compared) const {
    return !compared.identical_output && !original_.habits.depends_on_chance();
  }

  // The original's results with the times of a rival that has the same output, so that it is not checked
  // again.
  std::vector<CaseResult> rivals_cases(const Compared& compared) const {
    std::vector<CaseResult> cases;
    for (const CaseRatio& timed : compared.conclusion.cases) {
      cases.push_back(*std::ranges::find(plan_.judged, timed.name, &CaseResult::name));
      cases.back().time_ns = std::llround(timed.b_ns);
    }
    return cases;
  }

  std::optional<std::string> objection_to(const Compared& compared) const {
    if (const auto& failure = compared.failures[1])
      return fmt::format("it gets {} on {}", to_string(failure->verdict), failure->test);
    if (compared.failures[0]) return "the source that it was timed against failed";
    if (compared.same_code) return "it changes no machine code";
    if (changes_output(compared)) return "it changes the output";
    const auto& ratio = compared.conclusion.overall;
    if (!ratio) return "the budget ended before it was timed";
    if (is_gain(*ratio)) return std::nullopt;
    return ratio->change() == Change::slower || ratio->median > clear_loss ? "it is slower"
                                                                           : "it shows no gain";
  }

  Compared time_against_leader(const Source& rival, size_t index) {
    Compared first_look = time_rounds(rival, first_look_rounds, {});
    const auto& ratio = first_look.conclusion.overall;
    if (!ratio || changes_output(first_look)) return first_look;
    if (round_ns_ > cheap_round_ns && (ratio->median < clear_gain || ratio->median > clear_loss))
      return first_look;
    const auto rounds =
        std::min<size_t>(second_look_ns(index) / std::max<int64_t>(round_ns_, 1), most_step_rounds);
    return rounds >= 2 * first_look_rounds ? time_rounds(rival, rounds, rivals_cases(first_look))
                                           : first_look;
  }

  // The file goes to the judge as it is linked, so that is how it is timed.
  Compared time_rounds(const Source& rival, size_t rounds, std::vector<CaseResult> known_of_rival) {
    const ComparePlan plan{.objective = plan_.objective,
                           .as_linked = true,
                           .rounds = rounds,
                           .stops_when_known = true,
                           .decides = true};
    const KnownCases known{leaders_cases_, std::move(known_of_rival)};
    Compared compared = time_sources(original_.workspace, runner_, leader_, rival, plan, known).compared;
    if (compared.interrupted) throw Interrupted();
    if (compared.round_ns > 0) round_ns_ = compared.round_ns;
    return compared;
  }

  const Original& original_;
  Runner& runner_;
  const RacePlan& plan_;
  Stopwatch watch_;
  Draft draft_;
  Source leader_;
  std::vector<CaseResult> leaders_cases_;
  int64_t round_ns_ = 0;      // one pair on each case that decides
  int64_t compiling_ns_ = 0;  // the longest so far
  Raced raced_;
};

}  // namespace

CaseSplit split_cases(const Problem& problem, const std::vector<CaseResult>& judged, int64_t budget_ns) {
  std::vector<CaseResult> slowest = judged;
  std::erase_if(slowest, [](const CaseResult& test) { return !test.timed; });
  std::ranges::stable_sort(slowest, std::greater(), &CaseResult::time_ns);
  const auto time_of_first = [&] { return slowest.empty() ? 0 : slowest.front().time_ns.value_or(0); };

  // Cases that are too slow for the budget give way to two or more that are not much smaller.
  const auto is_affordable = [&](const CaseResult& test) {
    return test.time_ns <= budget_ns / budget_parts_per_slowest_case;
  };
  const auto affordable = std::ranges::find_if(slowest, is_affordable);
  if (slowest.end() - affordable >= 2 && affordable->time_ns >= time_of_first() / most_shrinkage)
    slowest.erase(slowest.begin(), affordable);

  const size_t most_racing = time_of_first() > budget_ns / budget_parts_per_quick_case ? 1 : 2;
  const size_t most_training = time_of_first() > budget_ns / budget_parts_per_slow_case ? 1 : 3;
  CaseSplit split;
  for (const CaseResult& result : slowest) {
    const Case& test = problem.find_case(result.name);
    const bool is_races_turn = problem.is_function() || split.racing.size() <= split.training.size();
    if (is_races_turn && split.racing.size() < most_racing) {
      split.racing.push_back(test);
    } else if (split.training.size() < most_training) {
      split.training.push_back(test);
    }
  }
  if (problem.is_function()) split.training = split.racing;
  return split;
}

Raced race_steps(const Original& original, Runner& runner, const RacePlan& plan) {
  return StepRace(original, runner, plan).run();
}

}  // namespace pond::boosting
