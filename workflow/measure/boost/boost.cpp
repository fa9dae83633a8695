#include "workflow/measure/boost/boost.hpp"

#include <algorithm>
#include <cmath>

#include "history/store.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/build/submission_file.hpp"
#include "workflow/measure/prepare.hpp"
#include "workflow/measure/stress/stress.hpp"
#include "workspace/build.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

constexpr int64_t budget_parts_per_stress = 12;
constexpr double assumed_ratio = 0.7;  // of the result's time over the original's, for planning
// Enough to write a file when no interval decides.
constexpr double clear_ratio_of_pairs = 0.9, clear_ratio_of_judged = 0.95;

std::vector<std::string> known_step_names(const std::vector<std::string>& asked,
                                          const std::vector<boosting::Step>& steps) {
  std::vector<std::string> known;
  known.reserve(steps.size());
  for (const auto& step : steps) known.push_back(lower(step.name));
  std::vector<std::string> names;
  for (const auto& list : asked) {
    for (const auto name : split(list, ',')) {
      if (std::ranges::count(known, lower(name)) == 0) throw_unknown("step", name, known);
      names.push_back(lower(name));
    }
  }
  return names;
}

OutputFile boosted_file_for(const Source& source, const BoostRequest& request) {
  if (!request.output.empty()) return {request.output};
  const bool is_own_file = source.variant.empty() && !source.node && !source.kernel.empty();
  const std::string stem = is_own_file ? source.kernel.stem().string() : problem_of(source).id;
  const char* const extension = source.profile.languages.at(source.language).is_c ? ".c" : ".cpp";
  return {.path = stem + ".boosted" + extension, .replaces = OutputFile::Replaces::own_work};
}

class Booster {
 public:
  Booster(const Workspace& workspace, Runner& runner, const BoostRequest& request)
      : workspace_(workspace),
        runner_(runner),
        request_(request),
        budget_ns_(request.measuring.budget_ns.value_or(default_boost_budget_ns)),
        judging_{.spec = request.spec,
                 .source = request.source,
                 .conditions = request.conditions,
                 .runs = 1,
                 .fail_fast = true,
                 .runner_choice = request.measuring.runner_choice},
        original_(resolve_source(workspace, request.spec, request.source)),
        guard_(workspace, original_),
        output_(boosted_file_for(original_, request)) {}

  Boosted run(const std::vector<boosting::Step>& steps) {
    const auto skipped = known_step_names(request_.skipped, steps);
    guard_.check(output_);
    boosting::first_draft(original_);                          // which refuses a boosted source
    submission_file(workspace_, original_, {}, SourceText{});  // and this one that no judge can be sent
    prepare(workspace_, original_, request_.conditions, judging_.runner_choice);
    log::info("judging {}", original_.label);
    boosted_.original = judge_original();
    if (judged().verdict == Verdict::accepted) {
      const boosting::Habits habits(builder_for(workspace_, original_), original_);
      // As in a comparison, compiling the original and making the tests count for a third of the budget at
      // most.
      budget_ns_ += std::max<int64_t>(watch_.elapsed_ns() - judging_ns() - budget_ns_ / 3, 0);
      settle(race(habits, steps, skipped), habits);
    }
    boosted_.spent_ns = watch_.elapsed_ns();
    return boosted_;
  }

 private:
  const JudgeResult& judged() const { return boosted_.original.result; }
  const Problem& problem() const { return *original_.problem; }
  int64_t left_ns() const { return budget_ns_ - watch_.elapsed_ns(); }

  Judged judge_original() const {
    if (judging_.is_official() && !judging_.runner_choice.on_slurm) {
      Job ask_where = job_for(workspace_, Task::build, original_);
      ask_where.sources.clear();
      if (const auto twin = twin_run(workspace_, original_, runner_.run_one(ask_where).setting))
        return judge_by_twin(workspace_, original_, judging_, *twin);
    }
    return judge_source(workspace_, runner_, original_, judging_);
  }

  // About what it takes to judge a source on all cases. A preloaded program is surveyed first.
  int64_t judging_ns() const {
    constexpr int64_t overhead_ns = 30'000'000;
    const bool is_surveyed = problem().is_function() || original_.profile.run_model != RunModel::process;
    int64_t total = 0;
    for (const CaseResult& test : judged().cases) total += test.time_ns.value_or(0) + overhead_ns;
    return is_surveyed ? 2 * total : total;
  }

  int64_t stress_ns() const { return problem().generator ? budget_ns_ / budget_parts_per_stress : 0; }

  // What the race leaves for checking the result and comparing it. If an interval would leave the race less
  // than a third of the budget, a few pairs must do.
  int64_t finishing_ns() const {
    constexpr int64_t few_pairs = 2;
    const auto checking_ns = stress_ns() + std::llround(assumed_ratio * judging_ns());
    const auto pair_ns = std::llround((1 + assumed_ratio) * judged().time_ns.value_or(0));
    const int64_t interval_ns = std::max<int64_t>((fewest_pairs_for_interval + 2) * pair_ns, budget_ns_ / 8);
    if (checking_ns + interval_ns + budget_ns_ / 3 <= left_ns()) return checking_ns + interval_ns;
    const int64_t least_ns = checking_ns + few_pairs * pair_ns;
    if (least_ns > left_ns())
      log::warning("the budget will not do: to judge a result and confirm its gain may take another {}",
                   format_wait(least_ns));
    return least_ns;
  }

  boosting::Raced race(const boosting::Habits& habits, const std::vector<boosting::Step>& steps,
                       const std::vector<std::string>& skipped) {
    auto [racing, training] = boosting::split_cases(problem(), judged().cases, budget_ns_);
    const boosting::Original original{
        workspace_,          original_,         habits, judged().memory_kb.value_or(0) << 10,
        std::move(training), problem().seed + 1};
    return race_steps(original, runner_,
                      {steps, skipped, std::move(racing), judged().cases,
                       request_.measuring.objective_for(original_), left_ns() - finishing_ns()});
  }

  std::optional<std::string> fault_under_stress(const Source& source) {
    if (!problem().generator || problem().is_function()) return std::nullopt;
    log::info("stress-testing the result against the original");
    const TempDir folder;
    const fs::path file = folder / output_.path.filename();
    write_file(file, source.text);
    StressRequest stress{.spec = file,
                         .source = request_.source,
                         .conditions = request_.conditions,
                         .against = node_name(boosted_.original.node),
                         .budget_ns = stress_ns()};
    stress.conditions.cases.clear();
    stress.source.defines.clear();
    stress.source.problem = problem().location();
    stress.source.language = source.language;
    try {
      const Stressed stressed = stress_source(workspace_, stress);
      if (stressed.interrupted) throw Interrupted();
      boosted_.stress_runs = stressed.runs;
      if (!stressed.failure) return std::nullopt;
      return fmt::format("it gets {} on the input in {}", to_string(stressed.failure->result.verdict),
                         display_path(stressed.failure->input_file));
    } catch (const InputError& error) {  // of the generator, or of the original
      log::warning("the result was not stress-tested: {}", error.what());
      return std::nullopt;
    }
  }

  std::optional<std::string> fault_on_the_cases(const Source& source, const boosting::Habits& habits) const {
    log::info("judging the result");
    for (const CaseResult& test : judge_source(workspace_, runner_, source, judging_).result.cases) {
      if (test.verdict != Verdict::accepted)
        return fmt::format("it gets {} on {}", to_string(test.verdict), test.name);
      const auto before = std::ranges::find(judged().cases, test.name, &CaseResult::name);
      if (before->output_sha256 != test.output_sha256 && !habits.depends_on_chance())
        return "it changes the output of " + test.name;
    }
    return std::nullopt;
  }

  std::string message_for(size_t last_step) const {
    std::vector<std::string> kept;
    for (size_t step = 0; step <= last_step; ++step)
      if (boosted_.steps[step].kept) kept.push_back(boosted_.steps[step].name);
    return "boost: " + join(kept, ", ");
  }

  void drop(size_t step, const std::string& reason) {
    boosted_.steps[step].kept = false;
    boosted_.steps[step].reason = reason;
  }

  // The last candidate that passes every check meets the original and the best.
  void settle(boosting::Raced raced, const boosting::Habits& habits) {
    boosted_.steps = std::move(raced.steps);
    judging_.source.defines.clear();
    judging_.parents = {node_name(boosted_.original.node)};
    for (bool is_first = true; !raced.candidates.empty(); raced.candidates.pop_back(), is_first = false) {
      const auto& [step, source] = raced.candidates.back();
      judging_.message = message_for(step);
      std::optional<std::string> fault;
      if (!is_first && left_ns() < judging_ns()) fault = "the budget ended before it was checked";
      if (!fault) fault = fault_under_stress(source);
      if (!fault) fault = fault_on_the_cases(source, habits);
      if (!fault) break;
      drop(step, *fault);
    }
    if (raced.candidates.empty() || decide(raced.candidates.back().source)) return;
    for (const auto& candidate : raced.candidates)
      drop(candidate.step, "its gain was not confirmed against the original on all cases");
  }

  // On a slow or noisy source the budget may end before the interval decides. Then the pairs and the judged
  // times must both show a clear gain.
  bool has_gained(const Tried& tried) const {
    const auto ratio = tried.meeting.ratio();
    if (!ratio || tried.meeting.decision != lineage::Decision::inconclusive)
      return tried.meeting.decision == lineage::Decision::better;
    return ratio->median < clear_ratio_of_pairs &&
           tried.judged.result.time_ns < clear_ratio_of_judged * judged().time_ns.value_or(0);
  }

  bool decide(const Source& source) {
    log::info("comparing the result with the original");
    TryRequest request{judging_, request_.measuring, node_name(boosted_.original.node)};
    request.measuring.budget_ns = std::max<int64_t>(left_ns(), 1);
    request.measures_within_budget = true;
    boosted_.tried = try_source(workspace_, runner_, source, request);
    if (!has_gained(*boosted_.tried)) return false;
    guard_.write(output_, submission_file(workspace_, source, {}));
    boosted_.file = output_.path;
    return true;
  }

  const Workspace& workspace_;
  Runner& runner_;
  const BoostRequest& request_;
  Stopwatch watch_;
  int64_t budget_ns_;
  JudgeRequest judging_;
  Source original_;
  WriteGuard guard_;
  OutputFile output_;
  Boosted boosted_;
};

}  // namespace

Boosted boost_source(const Workspace& workspace, Runner& runner, const BoostRequest& request,
                     const std::vector<boosting::Step>& steps) {
  return Booster(workspace, runner, request).run(steps);
}

}  // namespace pond
