#include "workflow/measure/inspect/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "history/runs.hpp"
#include "inspect/floor.hpp"
#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/measure/inspect/explain.hpp"
#include "workflow/measure/prepare.hpp"
#include "workspace/build.hpp"

namespace pond {

Inspector::Inspector(const Workspace& workspace, const InspectRequest& request, std::vector<Source> sources)
    : workspace_(workspace), request_(request), sources_(std::move(sources)) {
  if (request.cache && request.lint_only) throw InputError("give --lint or --cache, not both");
  for (Source& source : sources_) {
    if (runs()) prepare(workspace, source, request.conditions);
    Side& side = sides_.emplace_back(Side{builder_for(workspace, source)});
    source.setting.machine = machine_name();
    source.setting.compiler = side.builder.toolchain().name();
    log::progress("compiling " + source.label);
    if (const Compiled object = side.builder.compile(source); !object.entry)
      throw InputError("{} does not compile:\n{}", source.label, trim(object.messages));
    found.push_back(
        {source.label, source.setting.compiler, source.profile.cpu, lint_asm(side.builder, source)});
    if (runs())
      side.program = build_or_throw(side.builder, source);
    else if (!request.lint_only)
      found.back().skipped.emplace_back("Only the lint ran; name a problem with -p to see the hot loops");
  }
  log::progress("");
}

void Inspector::run(const SamplingPlan& plan, size_t modelled_loops) {
  const Case& test = slowest_case();
  log::progress("sampling " + test.name);
  fixture_ = fixture_for(test);
  for (Side& side : sides_) start_sampling(side);
  take_rounds(plan);
  int64_t least_output = INT64_MAX;
  for (size_t i = 0; i < sides_.size(); ++i) {
    const Side& side = sides_[i];
    found[i].run = side.wrong_answer.value_or(side.case_run->result());
    found[i].run->name = test.name;
    found[i].counters = side.sampler->counts();
    if (!found[i].run_failed())
      least_output = std::min(least_output, std::ssize(side.case_run->stdout_text()));
  }

  std::optional<Floor> floor;
  try {
    log::progress("measuring the floor");
    floor = measure_floor(sides_[0].builder, workspace_.installed("harness"), problem(), test, *fixture_,
                          least_output == INT64_MAX ? std::nullopt : std::optional(least_output));
  } catch (const ToolError& error) {
    found[0].skipped.push_back(fmt::format("No floor: {}", error.what()));
  }
  for (size_t i = 0; i < sides_.size(); ++i) {
    const Measurements measured = sides_[i].sampler->measurements();
    if (measured.sampled_runs == 0) continue;
    explain(
        {workspace_, request_, sources_[i], *sides_[i].case_run, *fixture_, measured, floor, modelled_loops},
        found[i]);
    if (found[i].breakdown && !found[i].run_failed()) record(i);
  }
  log::progress("");
}

std::unique_ptr<Fixture> Inspector::fixture_for(const Case& test) const {
  return make_fixture(sides_[0].builder, problem(), test, problem().seed);
}

// For any of the sources: by its judged times, or else by one rough run of each case. A case on which one
// fails ends the search.
const Case& Inspector::slowest_case() const {
  std::vector<const Case*> timed;
  for (const Case& test : problem().cases)
    if (test.role == Case::Role::timed) timed.push_back(&test);
  const Case* slowest = timed.empty() ? &problem().cases.back() : timed[0];
  if (timed.size() < 2) return *slowest;
  std::vector<std::vector<CaseResult>> judged;
  judged.reserve(sources_.size());
  for (const Source& source : sources_) judged.push_back(known_cases(workspace_, source, source.setting));
  int64_t longest_ns = 0;
  for (const Case* test : timed) {
    log::progress("looking for the slowest case: " + test->name);
    std::unique_ptr<Fixture> fixture;
    for (size_t i = 0; i < sides_.size(); ++i) {
      const auto known = std::ranges::find(judged[i], test->name, &CaseResult::name);
      auto time = known == judged[i].end() ? std::nullopt : known->time_ns;
      if (!time && !fixture) fixture = fixture_for(*test);
      if (!time) time = CaseRun(*sides_[i].program, *fixture, problem().limits).check();
      if (!time) return *test;
      if (*time > longest_ns) slowest = test;
      longest_ns = std::max(longest_ns, *time);
    }
  }
  return *slowest;
}

// A wrong answer still has a breakdown. A sampled run comes first, since it has twice the time limit.
void Inspector::start_sampling(Side& side) {
  side.sampler.emplace(side.case_run.emplace(*side.program, *fixture_, problem().limits), problem().limits)
      .sample();
  if (side.case_run->result().verdict != Verdict::wrong_answer) return;
  side.wrong_answer = side.case_run->result();
  side.case_run.emplace(*side.program, *fixture_, problem().limits).ignore_output();
}

void Inspector::take_rounds(const SamplingPlan& plan) {
  const Stopwatch watch;
  const auto has_enough = [&](const Side& side) { return side.sampler->samples() >= plan.enough_samples; };
  for (int round = 1;; ++round) {
    for (size_t turn = 0; turn < sides_.size(); ++turn)
      sides_[(round + turn) % sides_.size()].sampler->time();
    if (round >= plan.most_rounds || (round >= plan.enough_rounds && std::ranges::all_of(sides_, has_enough)))
      return;
    if (std::ranges::any_of(sides_, [](const Side& side) { return side.case_run->failed(); })) return;
    if (watch.elapsed_ns() > request_.budget_ns.value_or(plan.budget_ns)) return;
    for (Side& side : sides_) {
      if (has_enough(side) && round > 1) continue;
      if (!has_enough(side)) side.sampler->sample();
      if (side.program->is_process()) side.sampler->clock_user_time();
    }
  }
}

// What was found is worth showing even where the store cannot be written.
void Inspector::record(size_t side) {
  Inspection& inspection = found[side];
  try {
    inspection.node = record_inspection(workspace_, sources_[side], *inspection.breakdown, inspection.advice,
                                        request_.conditions.are_the_judges())
                          .node;
  } catch (const Error& error) {
    inspection.skipped.push_back(fmt::format("Not stored: {}", error.what()));
  }
}

}  // namespace pond
