#include "workflow/measure/dispatch/field.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "workflow/measure/dispatch/dispatcher_file.hpp"
#include "workflow/measure/tune/tune.hpp"

namespace pond {
namespace {

constexpr size_t first_look_rounds = 3;
constexpr int64_t least_pairs_of_sweep = 48;

// As times over the case's best. A sweep may make up much, and a second look only what was noise.
constexpr double worth_a_sweep = 2, worth_a_second_look = 1.3;

bool is_timed_case(const Case& test) { return test.role == Case::Role::timed; }

// The judged cases and the named ones, of which only those to tune are timed.
std::vector<Case> cases_to_run(const Problem& named, const Problem& judged) {
  std::vector<Case> cases = named.cases;
  for (Case test : judged.cases) {
    test.role = Case::Role::untimed;
    if (std::ranges::count(named.cases, test.name, &Case::name) == 0) cases.push_back(test);
  }
  return cases;
}

}  // namespace

std::string Entrant::name() const {
  return tuned.empty() ? source.variant : fmt::format("{}:{}", source.variant, to_string(tuned));
}

Field::Field(const Workspace& workspace, const DispatchRequest& request, Runner& runner)
    : workspace_(workspace), request_(request), runner_(runner) {
  const Problem problem = workspace.find_problem(request.problem);
  if (!problem.is_function())
    throw InputError("a dispatcher picks by a function's arguments, and {} has no driver", problem.id);
  std::vector<Variant> variants = problem.variants;
  const std::string default_name = problem.find_variant("").name;
  std::ranges::stable_partition(variants,
                                [&](const Variant& variant) { return variant.name == default_name; });
  Conditions for_all_cases = request.conditions;
  for_all_cases.cases.clear();
  for (const Variant& variant : variants) {
    if (is_dispatcher(variant.kernel)) continue;
    Source source = resolve_source(workspace, fs::path(request.problem) / variant.name, request.source);
    if (source.profile.languages.at(source.language).is_c) {
      log::warning("{} is left out: it is in C, and a dispatcher is in C++", source.label);
      continue;
    }
    Source judged = source;
    try {
      request.conditions.apply(source, request.measuring.runner_choice.is_here());
      for_all_cases.apply(judged, request.measuring.runner_choice.is_here());
    } catch (const ToolError& lacking_features) {
      log::warning("{}", lacking_features.what());
      continue;
    }
    source.problem->cases = cases_to_run(*source.problem, *judged.problem);
    entrants_.push_back({std::move(source)});
  }
  if (entrants_.empty()) throw InputError("{} has no variant that a dispatcher could hold", problem.id);
  std::ranges::copy_if(entrants_[0].source.problem->cases, std::back_inserter(tuned_cases_), is_timed_case);
  if (tuned_cases_.empty()) throw InputError("{} has no timed case; name one with --case", problem.id);
}

Compared Field::compare(Job job, const Source& b, size_t rounds) {
  job.add(b);
  // By the geometric mean, every case is timed in every round. A first look is not worth a link for each
  // layout.
  job.compare_plan = {
      .objective = Objective::geomean,
      .as_linked = request_.measuring.as_linked || rounds <= first_look_rounds,
      .rounds = rounds,
      .stops_when_known = std::ranges::count_if(job.context.problem.cases, is_timed_case) == 1};
  const Compared compared = runner_.run_one(job).compared;
  if (compared.interrupted) throw Interrupted();
  if (const auto timed = std::ssize(compared.conclusion.cases); timed > 0)
    pair_ns_ = std::clamp<int64_t>(compared.round_ns / timed, 1, pair_ns_);
  return compared;
}

// Timing it against itself also shows what a pair costs.
void Field::drop_failing_defaults() {
  for (; !entrants_.empty(); entrants_.erase(entrants_.begin())) {
    const Source& first = entrants_[0].source;
    const auto [as_a, as_b] = compare(job_for(workspace_, Task::compare, first), first, 1).failures;
    const auto& failure = as_a ? as_a : as_b;
    if (!failure) return;
    log::warning("{} is left out: {}", first.label, failure->describe());
  }
  throw InputError("no variant of {} passes all its cases", request_.problem);
}

// False if it fails.
bool Field::time_entrant(Entrant& entrant, size_t rounds) {
  log::progress(fmt::format("timing {} on every case", entrant.name()));
  const Source& baseline = entrants_[0].source;
  const Compared compared = compare(job_for(workspace_, Task::compare, baseline), entrant.source, rounds);
  if (const auto& failure = compared.failures[0])
    throw ToolError("{} no longer passes: {}", baseline.label, failure->describe());
  if (const auto& failure = compared.failures[1]) {
    log::warning("{} is left out: {}", entrant.name(), failure->describe());
    return false;
  }
  entrant.ratios.clear();
  for (const Case& test : tuned_cases_) {
    const auto& cases = compared.conclusion.cases;
    const auto found = std::ranges::find(cases, test.name, &CaseRatio::name);
    entrant.ratios.push_back(found == cases.end() ? INFINITY : found->ratio.median);
  }
  return true;
}

double Field::lag_of(const Entrant& entrant, size_t test) const {
  return entrant.ratios[test] / std::ranges::min(times()[test]);
}

size_t Field::rounds_within(int64_t budget_ns, size_t cases, size_t least, size_t most) const {
  return std::clamp(static_cast<size_t>(budget_ns / pair_ns_) / cases, least, most);
}

void Field::sweep(int64_t budget_ns) {
  std::vector<std::pair<size_t, size_t>> sweeps;  // an entrant and a case
  for (size_t i = 0; i < entrants_.size(); ++i) {
    const Source& source = entrants_[i].source;
    if (source.problem->find_variant(source.variant).sweep.empty()) continue;
    for (size_t test = 0; test < tuned_cases_.size(); ++test)
      if (lag_of(entrants_[i], test) <= worth_a_sweep) sweeps.emplace_back(i, test);
  }
  const int64_t each_ns =
      std::max(budget_ns / std::max<int64_t>(std::ssize(sweeps), 1), least_pairs_of_sweep * pair_ns_);
  const Stopwatch watch;
  for (const auto& [i, test] : sweeps) {
    if (watch.elapsed_ns() + each_ns / 2 > budget_ns) {
      log::warning("the budget leaves no time to tune the remaining knobs");
      return;
    }
    const Source start = entrants_[i].source;
    log::info("tuning {} on {}", start.variant, tuned_cases_[test].name);
    TuneRequest request{fs::path(request_.problem) / start.variant, request_.source, request_.conditions,
                        request_.measuring};
    request.conditions.cases = {tuned_cases_[test].name};
    request.measuring.budget_ns = each_ns;
    const SweepResult result = tune_source(workspace_, runner_, request).result;
    if (result.interrupted) throw Interrupted();
    if (!result.lost.empty()) throw ToolError("a job of the sweep was lost: {}", result.lost[0]);
    if (!result.best) continue;
    Entrant winner{with_knobs(start, *result.best), *result.best};
    const auto is_same = [&](const Entrant& other) { return other.source.text == winner.source.text; };
    if (std::ranges::none_of(entrants_, is_same) && time_entrant(winner, first_look_rounds))
      entrants_.push_back(std::move(winner));
  }
}

void Field::tune(int64_t budget_ns) {
  drop_failing_defaults();
  entrants_[0].ratios.assign(tuned_cases_.size(), 1);
  const auto keep_if = [&](const auto& stays) {
    for (size_t i = entrants_.size() - 1; i > 0; --i)
      if (!stays(entrants_[i])) entrants_.erase(entrants_.begin() + static_cast<ptrdiff_t>(i));
  };
  keep_if([&](Entrant& entrant) { return time_entrant(entrant, first_look_rounds); });
  sweep(budget_ns * 2 / 3);
  keep_if([&](const Entrant& entrant) {
    for (size_t test = 0; test < tuned_cases_.size(); ++test)
      if (lag_of(entrant, test) <= worth_a_second_look) return true;
    return false;
  });
  const size_t rounds = rounds_within(budget_ns / 4, tuned_cases_.size() * entrants_.size(), 0, 60);
  if (rounds > first_look_rounds) keep_if([&](Entrant& entrant) { return time_entrant(entrant, rounds); });
}

std::optional<Ratio> Field::duel(const Source& a, const Source& b, size_t test, int64_t budget_ns) {
  constexpr size_t fewest_rounds = pairs_that_bear_an_outlier,
                   most_rounds = 200;  // as a sweep confirms its leader
  log::progress(fmt::format("{}: {} against {}", tuned_cases_[test].name, b.label, a.label));
  Job job = job_for(workspace_, Task::compare, a);
  job.context.problem.cases = {tuned_cases_[test]};
  return compare(job, b, rounds_within(budget_ns, 1, fewest_rounds, most_rounds)).conclusion.overall;
}

std::vector<std::vector<double>> Field::times() const {
  std::vector<std::vector<double>> times(tuned_cases_.size());
  for (size_t test = 0; test < times.size(); ++test)
    for (const Entrant& entrant : entrants_) times[test].push_back(entrant.ratios[test]);
  return times;
}

}  // namespace pond
