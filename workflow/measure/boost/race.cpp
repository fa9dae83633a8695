#include "workflow/measure/boost/race.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "model/notation.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/measure/boost/recompile.hpp"
#include "workflow/measure/compare.hpp"

namespace pond::boosting {
namespace {

// A first look settles a large gain or loss, unless an interval is cheap. Otherwise the step gets its share
// of the time that is left.
constexpr size_t first_look_rounds = 3;
constexpr size_t most_step_rounds = 200;
constexpr int64_t cheap_round_ns = 200'000'000;
constexpr double clear_gain = 0.8;
constexpr double clear_loss = 1.15;
constexpr double likely_gain = 0.98;  // enough where the interval still holds 1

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
        leader_(on_race_cases(original.source)) {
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

  bool is_skipped(const Step& step) const { return std::ranges::count(plan_.skipped, lower(step.name)) > 0; }

  int64_t first_look_ns(const Step& step) const {
    const int64_t checked_and_timed = first_look_rounds + 1;
    const int64_t training = step.compilations > 1 ? 1 : 0;
    return step.compilations * compiling_ns_ + (checked_and_timed + training) * round_ns_;
  }

  bool can_afford(const Step& step) const { return compiling_ns_ == 0 || first_look_ns(step) <= left_ns(); }

  // The step's share of what is left once each later one has had its first look.
  int64_t second_look_ns(size_t index) const {
    int64_t spare_ns = left_ns();
    int64_t shares = 1;
    for (const Step& later : std::span(plan_.steps).subspan(index + 1)) {
      if (is_skipped(later)) continue;
      spare_ns -= first_look_ns(later);
      ++shares;
    }
    return std::max<int64_t>(spare_ns, 0) / shares;
  }

  // Returns why the step is dropped, if it is.
  std::optional<std::string> attempt(size_t index, std::optional<Ratio>& ratio) {
    const Step& step = plan_.steps[index];
    constexpr const char* out_of_time = "the budget has no room for it";
    if (is_skipped(step)) return "it was skipped on request";
    if (step.compilations > 1 && !can_afford(step)) return out_of_time;
    const Stopwatch watch;
    const Proposal proposal = step.propose(original_, draft_);
    if (const auto* declined = std::get_if<Declined>(&proposal)) return declined->reason;
    if (step.compilations == 1 && !can_afford(step)) return out_of_time;

    const auto& draft = std::get<Draft>(proposal);
    const auto source = source_of(original_.workspace, original_.source, draft);
    if (!source) return "the file would pass the judge's limit on its size";
    Source rival = on_race_cases(*source);
    log::progress(
        fmt::format("{}: compiling, about {} left", step.name, format_wait(std::max<int64_t>(left_ns(), 0))));
    const Built built = runner_.run_one(job_for(original_.workspace, Task::build, rival)).built.at(0);
    compiling_ns_ = std::max({compiling_ns_, watch.elapsed_ns() / step.compilations, int64_t{1}});
    if (built.code_sha256.empty()) return "the judge's compiler refuses it: " + first_error(built.messages);

    const Compared compared = time_against_leader(rival, index);
    ratio = compared.conclusion.overall;
    if (auto reason = objection_to(compared)) return reason;
    draft_ = draft;
    leader_ = std::move(rival);
    raced_.candidates.push_back({index, *source});
    return std::nullopt;
  }

  std::optional<std::string> objection_to(const Compared& compared) const {
    if (const auto& failure = compared.failures[1])
      return fmt::format("it gets {} on {}", to_string(failure->verdict), failure->test);
    if (compared.failures[0]) return "the source that it was timed against failed";
    if (compared.same_code) return "it changes no machine code";
    if (!compared.identical_output && !original_.habits.depends_on_chance()) return "it changes the output";
    const auto& ratio = compared.conclusion.overall;
    if (!ratio) return "the budget ended before it was timed";
    if (is_gain(*ratio)) return std::nullopt;
    return ratio->change() == Change::slower || ratio->median > clear_loss ? "it is slower"
                                                                           : "it shows no gain";
  }

  Compared time_against_leader(const Source& rival, size_t index) {
    Compared first_look = time_rounds(rival, first_look_rounds);
    const auto& ratio = first_look.conclusion.overall;
    if (!ratio) return first_look;
    if (round_ns_ > cheap_round_ns && (ratio->median < clear_gain || ratio->median > clear_loss))
      return first_look;
    const auto rounds =
        std::min<size_t>(second_look_ns(index) / std::max<int64_t>(round_ns_, 1), most_step_rounds);
    return rounds >= 2 * first_look_rounds ? time_rounds(rival, rounds) : first_look;
  }

  // The file goes to the judge as it is linked, so that is how it is timed.
  Compared time_rounds(const Source& rival, size_t rounds) {
    const ComparePlan plan{.objective = plan_.objective,
                           .as_linked = true,
                           .rounds = rounds,
                           .stops_when_known = true,
                           .decides = true};
    const KnownCases known{raced_.candidates.empty() ? plan_.judged : std::vector<CaseResult>(), {}};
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
  int64_t round_ns_ = 0;      // one pair on each case that decides
  int64_t compiling_ns_ = 0;  // the longest so far
  Raced raced_;
};

}  // namespace

CaseSplit split_cases(const Problem& problem, const std::vector<CaseResult>& judged) {
  constexpr size_t most_racing = 2, most_training = 3;
  std::vector<CaseResult> slowest = judged;
  std::erase_if(slowest, [](const CaseResult& test) { return !test.timed; });
  std::ranges::stable_sort(slowest, std::greater(), &CaseResult::time_ns);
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
