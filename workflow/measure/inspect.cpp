#include "workflow/measure/inspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>
#include <utility>

#include "inspect/sampler.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/stats/paired.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/measure/compare.hpp"
#include "workflow/measure/inspect/quick.hpp"
#include "workflow/measure/jury_solutions.hpp"
#include "workspace/build.hpp"
#include "workspace/snapshot.hpp"

namespace pond {
namespace {

constexpr int default_loop_count = 6;

// Rounds go on until there are enough of them and of samples, or the budget is spent.
struct SamplingPlan {
  int64_t enough_samples;
  int enough_rounds;
  int most_rounds;
  int64_t budget_ns;
};
constexpr SamplingPlan sampling_one{4000, 1, 30, 3'000'000'000};
constexpr SamplingPlan sampling_two{10'000, 31, 200, 10'000'000'000};

// Takes one source or two through the same steps, on the same case.
class Inspector {
 public:
  Inspector(const Workspace& workspace, const InspectRequest& request, std::vector<Source> sources)
      : request_(request), sources_(std::move(sources)) {
    if (request.cache && request.lint_only) throw InputError("give --lint or --cache, not both");
    for (Source& source : sources_) {
      if (runs()) {
        request.conditions.apply(source);
        source.problem = with_time_limit(workspace, problem_of(source));
      }
      const Builder& builder = builders_.emplace_back(builder_for(workspace, source));
      log::progress("compiling " + source.label);
      if (const Compiled object = builder.compile(source); !object.entry)
        throw InputError("{} does not compile:\n{}", source.label, trim(object.messages));
      found.push_back(
          {source.label, builder.toolchain().name(), source.profile.cpu, lint_asm(builder, source)});
      if (runs())
        programs_.push_back(build_or_throw(builder, source));
      else if (!request.lint_only)
        found.back().skipped.emplace_back("Only the lint ran; name a problem with -p to see the hot loops");
    }
    log::progress("");
  }

  bool runs() const { return request_.cache || (sources_[0].problem && !request_.lint_only); }

  void run(const SamplingPlan& plan, size_t most_loops) {
    const Case& test = slowest_case();
    log::progress("sampling " + test.name);
    fixture_ = fixture_for(test);
    for (const Program& program : programs_)
      samplers.emplace_back(case_runs_.emplace_back(program, *fixture_, problem().limits), problem().limits);
    take_rounds(plan);
    for (size_t side = 0; side < found.size(); ++side) {
      Inspection& inspection = found[side];
      inspection.run = case_runs_[side].result();
      inspection.run->name = test.name;
      inspection.samples = samplers[side].samples();
      inspection.in_libraries = samplers[side].in_libraries();
      inspection.counters = samplers[side].counts();
      if (inspection.samples > 0 || !inspection.run_failed()) add_hot_loops(side, most_loops);
      if (request_.cache) add_cache_misses(inspection, case_runs_[side]);
    }
    log::progress("");
  }

  std::vector<Inspection> found;
  std::deque<Sampler> samplers;

 private:
  const Problem& problem() const { return *sources_[0].problem; }

  std::unique_ptr<Fixture> fixture_for(const Case& test) const {
    return make_fixture(builders_[0], problem(), test, problem().seed);
  }

  // For any of the sources, by one rough run of each. A case on which one fails ends the search.
  const Case& slowest_case() const {
    std::vector<const Case*> timed;
    for (const Case& test : problem().cases)
      if (test.role == Case::Role::timed) timed.push_back(&test);
    const Case* slowest = timed.empty() ? &problem().cases.back() : timed[0];
    if (timed.size() < 2) return *slowest;
    int64_t longest_ns = 0;
    for (const Case* test : timed) {
      log::progress("looking for the slowest case: " + test->name);
      const auto fixture = fixture_for(*test);
      for (const Program& program : programs_) {
        const auto time = CaseRun(program, *fixture, problem().limits).check();
        if (!time) return *test;
        if (*time > longest_ns) slowest = test;
        longest_ns = std::max(longest_ns, *time);
      }
    }
    return *slowest;
  }

  void take_rounds(const SamplingPlan& plan) {
    for (CaseRun& case_run : case_runs_) case_run.survey();
    const auto deadline = std::chrono::steady_clock::now() +
                          std::chrono::nanoseconds(request_.budget_ns.value_or(plan.budget_ns));
    const auto has_enough = [&](const Sampler& sampler) { return sampler.samples() >= plan.enough_samples; };
    for (int round = 1; round <= plan.most_rounds; ++round) {
      // Samples come first, since a wrong answer ends the runs and still has hot loops.
      for (Sampler& sampler : samplers)
        if (!has_enough(sampler)) sampler.sample();
      for (size_t turn = 0; turn < samplers.size(); ++turn) samplers[(round + turn) % samplers.size()].time();
      if (round >= plan.enough_rounds && std::ranges::all_of(samplers, has_enough)) break;
      if (std::ranges::any_of(case_runs_, &CaseRun::failed) || std::chrono::steady_clock::now() > deadline)
        break;
    }
  }

  void add_hot_loops(size_t side, size_t most) {
    constexpr int64_t few_samples = 100;
    Inspection& inspection = found[side];
    if (inspection.samples < few_samples)
      inspection.skipped.emplace_back(
          "The run is too short to sample well; choose a larger case with --case");
    if (inspection.samples == 0) return;
    if (!find_program("objdump") || !find_program("addr2line")) {
      inspection.skipped.emplace_back("No hot loops: objdump or addr2line is not on PATH; install binutils");
      return;
    }
    const Program& program = case_runs_[side].program();
    inspection.loops = find_hot_loops(disassemble(program.file), samplers[side].file_offsets());
    inspection.loops.resize(std::min(inspection.loops.size(), most));
    add_source_lines(inspection.loops, program, sources_[side]);
    for (HotLoop& loop : inspection.loops) loop.time_ns = loop.samples * samplers[side].sample_ns();
    if (!find_llvm_mca())
      inspection.skipped.emplace_back("No model of throughput: llvm-mca is not on PATH; install llvm");
  }

  static void add_cache_misses(Inspection& inspection, CaseRun& case_run) {
    const auto valgrind = find_program("valgrind");
    try {
      if (case_run.failed()) throw ToolError("the solution failed");
      if (!valgrind) throw ToolError("valgrind is not on PATH; install it");
      inspection.cache = simulate_caches(*valgrind, case_run, inspection.cpu.caches);
    } catch (const ToolError& error) {
      inspection.skipped.push_back(fmt::format("No cache misses: {}", error.what()));
    }
  }

  const InspectRequest& request_;
  std::vector<Source> sources_;
  std::deque<Builder> builders_;
  std::vector<Program> programs_;
  std::unique_ptr<Fixture> fixture_;
  std::deque<CaseRun> case_runs_;
};

Ratio ratio_of_rounds(const Sampler& a, const Sampler& b) {
  std::vector<double> ratios = b.times_ns();
  for (size_t round = 0; round < ratios.size(); ++round)
    ratios[round] /= std::max(a.times_ns().at(round), 1.0);
  return estimate_ratio(ratios);
}

}  // namespace

bool Inspection::found_fault() const {
  return run_failed() || std::ranges::any_of(lint.findings, &AsmFinding::is_fault);
}

Inspection inspect_source(const Workspace& workspace, const InspectRequest& request) {
  Inspector inspector(workspace, request, {resolve_source(workspace, request.specs[0], request.source)});
  if (inspector.runs()) inspector.run(sampling_one, request.loops.value_or(default_loop_count));
  Inspection& inspection = inspector.found[0];
  if (const auto llvm_mca = find_llvm_mca())
    for (HotLoop& loop : inspection.loops) add_model(loop, *llvm_mca, inspection.cpu.model);
  return std::move(inspection);
}

std::optional<lineage::StoredInspection> inspect_quickly(const Workspace& workspace, const Source& source) {
  const InspectRequest request{.budget_ns = 1'000'000'000};
  Inspector inspector(workspace, request, {source});
  inspector.run(sampling_one, 1);
  const Inspection& found = inspector.found[0];
  if (!found.run || found.run_failed()) return std::nullopt;
  Source filed = source;
  filed.setting = take_snapshot(workspace, source);
  filed.setting.machine = machine_name();
  filed.setting.compiler = found.compiler;
  return record_inspection(workspace, filed, {found.run->name, found.run->time_ns.value_or(0)}, {}, true);
}

PairInspection inspect_pair(const Workspace& workspace, const InspectRequest& request) {
  const auto [a, b] = resolve_pair(workspace, request.specs[0], request.specs[1], request.source);
  if (a.problem && !request.lint_only) require_one_problem(a, b);
  Inspector inspector(workspace, request, {a, b});
  constexpr size_t most_matched_loops = 200;  // one that is hot in A may be far down B's list
  if (inspector.runs()) inspector.run(sampling_two, most_matched_loops);
  PairInspection inspected{{std::move(inspector.found[0]), std::move(inspector.found[1])}};
  auto& sides = inspected.sides;
  auto pairs = match_loops(std::exchange(sides[0].loops, {}), std::exchange(sides[1].loops, {}));
  if (!inspector.runs() || std::ranges::any_of(sides, &Inspection::run_failed)) return inspected;

  const Sampler &first = inspector.samplers[0], &second = inspector.samplers[1];
  inspected.pairs = std::move(pairs);
  inspected.ratio = ratio_of_rounds(first, second);
  account_for_difference(inspected,
                         {{{first.time_ns(), first.sample_ns()}, {second.time_ns(), second.sample_ns()}}},
                         request.loops.value_or(default_loop_count));
  if (const auto llvm_mca = find_llvm_mca())
    for (LoopPair& pair : inspected.pairs)
      for (const int side : {0, 1})
        if (pair.sides[side]) add_model(*pair.sides[side], *llvm_mca, sides[side].cpu.model);
  return inspected;
}

}  // namespace pond
