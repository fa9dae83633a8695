#include "workflow/measure/try.hpp"

#include <algorithm>
#include <map>
#include "history/best.hpp"
#include "history/current.hpp"
#include "lineage/changes.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using lineage::Decision;
using lineage::NodeId;

// A win is narrow if its interval reaches above this. Chance alone gives such a one in a few hundred tries.
constexpr double narrow_win = 0.9;

Decision decision_by(const Compared& compared) {
  if (compared.failures[1]) return Decision::failed;
  if (compared.same_code) return Decision::same_code;
  switch (compared.conclusion.overall.value_or(Ratio()).change()) {
    case Change::faster: return Decision::better;
    case Change::slower: return Decision::worse;
    default: return Decision::inconclusive;
  }
}

std::string figure_of_loss(const Meeting& meeting) {
  const auto change = lineage::change_in_pairs(meeting.ratio().value());
  return fmt::format("{:+.2f}% against {}, 99% interval {:+.2f}% to {:+.2f}%", change.value * 100,
                     node_name(*meeting.against), *change.low * 100, *change.high * 100);
}

std::string figure_of_failure(const JudgeResult& result, const Meeting& meeting) {
  if (meeting.comparison) {
    const Failure& failure = meeting.comparison->compared.failures[1].value();
    return fmt::format("{} on {}, while it was compared", to_string(failure.verdict), failure.test);
  }
  const auto failed = std::ranges::find_if(
      result.cases, [](const CaseResult& test) { return test.verdict != Verdict::accepted; });
  if (result.verdict == Verdict::accepted) return "it fails a saved case";
  return std::string(to_string(result.verdict)) + (failed == result.cases.end() ? "" : " on " + failed->name);
}

class Trying {
 public:
  Trying(const Workspace& workspace, Runner& runner, const Source& source, const TryRequest& request)
      : workspace_(workspace),
        runner_(runner),
        source_(source),
        request_(request),
        judging_(request.for_judging()) {
    judging_.fail_fast = true;
    judging_.runs = judging_.runs.value_or(1);  // the pairs will time it
    tried_.objective = request.measuring.objective_for(source);
    if (!judging_.is_official() && request.against.empty())
      throw InputError(
          "runs on other cases, limits or flags than the problem's never rank, so they have no best; name a "
          "source "
          "with --against, or change problem.toml");
    if (!is_for_best())
      log::warning(
          "these are not the problem's own cases, limits, flags and objective, so @best will not change");
    if (!request.against.empty())
      named_ = resolve_beside(workspace, request.against, judging_.source, source);
  }

  Tried run(const JudgedListener& on_judged) {
    tried_.judged = judge();
    if (on_judged) on_judged(tried_.judged);
    auto store = read_store(workspace_);
    setting_ = find_setting(store, problem_of_node(store, node()), result().setting).value();
    if (result().verdict == Verdict::accepted)
      decide();
    else
      record(tried_.meeting = {Decision::failed, named_ ? node_of(workspace_, *named_) : holder()}, false);
    look_at_the_best();
    return tried_;
  }

 private:
  const JudgeResult& result() const { return tried_.judged.result; }
  NodeId node() const { return tried_.judged.node; }
  bool is_for_best() const { return judging_.is_official() && tried_.objective == source_.setting.objective; }

  // A twin spares it the run. One is looked for by the text first, which needs no compiler. Slurm does not
  // say beforehand where it will run, and so has none.
  Judged judge() {
    if (!judging_.is_official() || judging_.runner_choice.on_slurm)
      return judge_source(workspace_, runner_, source_, judging_);
    Job build = job_for(workspace_, Task::build, source_);
    Job ask_where = build;
    ask_where.sources.clear();
    auto twin = twin_run(workspace_, source_, runner_.run_one(ask_where).setting);
    if (!twin) {
      log::progress("compiling");
      build.lints = true;
      const JobResult built = runner_.run_one(build);
      const std::string& code = built.built.at(0).code_sha256;
      if (code.empty()) return judge_unbuilt(workspace_, source_, judging_, built);
      twin = twin_run(workspace_, source_, built.setting, code);
    }
    return twin ? judge_by_twin(workspace_, source_, judging_, *twin)
                : judge_source(workspace_, runner_, source_, judging_);
  }

  std::optional<NodeId> holder() const {
    auto store = read_store(workspace_);
    return best_node(store, setting_, node());
  }

  bool has_code_of(NodeId rival) const {
    auto store = read_store(workspace_);
    const auto run = counting_run(store, rival, setting_);
    return rival == node() || (run && run->code_sha256 == result().code_sha256);
  }

  ComparedSources compare_with(const Source& rival) const {
    ComparePlan plan = request_.measuring.plan_for(source_);
    plan.decides = true;
    if (request_.measures_within_budget) {
      plan.budget_ns = std::max<int64_t>(plan.budget_ns - watch_.elapsed_ns(), 1);
      plan.rounds_past_budget = 1;
      plan.stops_slow_runs = false;
    }
    const bool shares_setting = rival.language == source_.language;
    return time_sources(
        workspace_, runner_, rival, source_, plan,
        {shares_setting ? known_cases(workspace_, rival, result().setting) : std::vector<CaseResult>(),
         result().cases});
  }

  // It stores any failure, and leaves the comparison to `record`.
  Meeting meet(const Source& rival) {
    const NodeId against = node_of(workspace_, rival);
    if (rival.language == source_.language && has_code_of(against)) return {Decision::same_code, against};
    ComparedSources comparison = compare_with(rival);
    if (request_.confirms_narrow_win && decision_by(comparison.compared) == Decision::better &&
        comparison.compared.conclusion.overall->high > narrow_win)
      comparison = compare_with(rival);

    const Uninterrupted shield;
    const bool official = judging_.is_official() && rival.language == source_.language;
    comparisons_[against] = file_sources(workspace_, rival, source_, official, comparison);
    if (comparison.compared.interrupted) {
      auto store = write_store(workspace_);
      add_comparison(store, comparisons_[against]);
      throw Interrupted();
    }
    const Decision decision = decision_by(comparison.compared);
    if (decision == Decision::same_code) return {decision, against};
    return {decision, against, std::move(comparison)};
  }

  static const Failure* failure_of_rival(const Meeting& meeting) {
    if (!meeting.comparison || meeting.decision == Decision::failed) return nullptr;
    const auto& failure = meeting.comparison->compared.failures[0];
    return failure ? &*failure : nullptr;
  }

  static std::string describe_failed_rival(const Meeting& meeting) {
    const Failure& failure = *failure_of_rival(meeting);
    return fmt::format("{} gets {}: {}", meeting.comparison->labels[0], to_string(failure.verdict),
                       trim(failure.message));
  }

  Meeting meet_holder(NodeId holder) {
    SourceOptions in_this_setting = judging_.source;
    in_this_setting.language = source_.language;
    return meet(resolve_beside(workspace_, node_name(holder), in_this_setting, source_));
  }

  // The best may turn out to be wrong, or another try may replace it meanwhile. Then the source meets the
  // next.
  Meeting challenge_the_best(const std::optional<Meeting>& with_named) {
    std::optional<Meeting> with_wrong_holder;
    while (true) {
      const auto rival = holder();
      Meeting meeting = with_wrong_holder.value_or(Meeting());
      if (rival)
        meeting = with_named && with_named->against == rival && named_->language == source_.language
                      ? *with_named
                      : meet_holder(*rival);
      if (const Failure* failure = rival ? failure_of_rival(meeting) : nullptr) {
        if (failure->test.empty() || !judging_.is_official())
          throw InputError("there is nothing to compare with, since {}", describe_failed_rival(meeting));
        log::warning("the best so far no longer passes; {}", describe_failed_rival(meeting));
        with_wrong_holder = {Decision::better, rival, meeting.comparison};
        continue;
      }
      if (meeting.decision != Decision::failed && !still_counts()) meeting = {Decision::failed, rival};
      if (record(meeting, is_for_best() && meeting.decision != Decision::failed, rival)) return meeting;
      log::info("the best has changed meanwhile, so {} meets the new one", node_name(node()));
    }
  }

  // A `pond stress` beside this try may have refuted it.
  bool still_counts() const { return !known_cases(workspace_, source_, result().setting).empty(); }

  void decide() {
    std::optional<Meeting> with_named;
    if (named_) {
      with_named = tried_.meeting = meet(*named_);
      if (failure_of_rival(*with_named))
        throw InputError("there is nothing to compare with, since {}", describe_failed_rival(*with_named));
      if (!is_for_best() || with_named->decision == Decision::failed) {
        record(*with_named, false);
        return;
      }
    }
    const Meeting with_best = challenge_the_best(with_named);
    if (!with_named || with_best.decision == Decision::failed) {
      tried_.meeting = with_best;
    } else if (with_best.against != with_named->against) {
      tried_.with_best = with_best;
      record(*with_named, false);
    }
  }

  // Only an official failure, or a loss to the best in a plain try, makes a dead end.
  std::optional<lineage::Note> dead_end_of(const Meeting& meeting, bool for_best) const {
    const auto note = [&](const char* by_default, const std::string& figure) {
      return lineage::Note{node(), judging_.message.empty() ? by_default : judging_.message, true, figure};
    };
    if (!judging_.is_official()) return std::nullopt;
    if (meeting.decision == Decision::failed) return note("it failed", figure_of_failure(result(), meeting));
    if (meeting.decision == Decision::worse && for_best && !named_)
      return note("it was slower", figure_of_loss(meeting));
    return std::nullopt;
  }

  bool record(const Meeting& meeting, bool for_best, std::optional<NodeId> holder = std::nullopt) {
    Attempt attempt{result().setting, node(), meeting.against, meeting.decision};
    attempt.is_for_best = for_best;
    attempt.holder = holder;
    if (const auto unstored =
            meeting.comparison ? comparisons_.extract(*meeting.against) : Comparisons::node_type())
      attempt.comparison = unstored.mapped();
    attempt.dead_end = dead_end_of(meeting, for_best);
    const bool holds = record_attempt(workspace_, attempt);
    if (holds && attempt.dead_end) tried_.figure = attempt.dead_end->figure;
    return holds;
  }

  void look_at_the_best() {
    if (!judging_.is_official()) return;
    auto store = read_store(workspace_);
    const std::string problem = problem_of_node(store, node());
    tried_.best = best_node(store, setting_);
    if (tried_.best) tried_.contender = unmet_contender(store, setting_, *tried_.best);
    const auto plain = current_setting(workspace_, store, problem, source_.problem, source_.setting.tests);
    if (plain) tried_.plain_best = best_node(store, plain->id);
  }

  using Comparisons = std::map<NodeId, lineage::Comparison>;

  const Workspace& workspace_;
  Runner& runner_;
  const Source& source_;
  const TryRequest& request_;
  Stopwatch watch_;
  JudgeRequest judging_;
  std::optional<Source> named_;
  Comparisons comparisons_;         // that are still to be stored, by rival
  lineage::SettingId setting_ = 0;  // of the run
  Tried tried_;
};

}  // namespace

JudgeRequest TryRequest::for_judging() const {
  JudgeRequest request = judging;
  request.runner_choice = measuring.runner_choice;
  return request;
}

Tried try_source(const Workspace& workspace, Runner& runner, const Source& source, const TryRequest& request,
                 const JudgedListener& on_judged) {
  return Trying(workspace, runner, source, request).run(on_judged);
}

}  // namespace pond
