#include "workflow/measure/inspect/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "inspect/advice.hpp"
#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/line_directives.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// The bundle starts in its entry file.
UserFiles user_files_of(const Workspace& workspace, const Source& source) {
  UserFiles files{.entry = source.kernel, .library_folders = source.include_folders};
  for (const auto line : lines_of(source.located_text))
    if (const auto directive = files.entry.empty() ? parse_line_directive(line) : std::nullopt)
      files.entry = directive->file;
  const auto solutions = workspace.solution_folders();
  std::erase_if(files.library_folders, [&](const fs::path& folder) {
    return is_within(files.entry, folder) || std::ranges::count(solutions, folder) > 0;
  });
  for (const fs::path& folder : solutions)
    files.library_folders.push_back(fs::weakly_canonical(folder / "common"));
  return files;
}

// L1 and L2: the judge's, or else this machine's. None if valgrind cannot simulate those.
std::vector<CacheLevel> near_caches(const Cpu& cpu) {
  std::vector<CacheLevel> caches = cpu.caches.empty() ? machine_caches() : cpu.caches;
  caches.resize(std::min<size_t>(caches.size(), 2));
  const auto has_whole_sets = [](const CacheLevel& level) {
    constexpr int64_t line_bytes = 64;
    return level.ways > 0 &&
           std::has_single_bit(static_cast<uint64_t>(level.bytes / level.ways / line_bytes));
  };
  return std::ranges::all_of(caches, has_whole_sets) ? caches : std::vector<CacheLevel>();
}

// How long valgrind may take. It runs a program 30 to 150 times slower, and one that stalls at the low end.
int64_t counting_limit_ns(const SampledSource& sampled, const Breakdown& breakdown) {
  constexpr int64_t longest_counted_ns = 400'000'000, least_patience_ns = 6'000'000'000;
  constexpr int patience_factor = 15, worst_slowdown = 200;
  if (sampled.request.cache || sampled.request.counting == Counting::always)
    return least_patience_ns + worst_slowdown * sampled.source.problem->limits.time_ns;
  if (breakdown.user_ns > longest_counted_ns)
    throw ToolError("valgrind would take long on this case; --counts runs it");
  return least_patience_ns + patience_factor * breakdown.time_ns;
}

Counts count_events(const SampledSource& sampled, const CodeMap& code, Inspection& inspection) {
  const auto valgrind = find_program("valgrind");
  if (sampled.case_run.failed()) throw ToolError("the solution failed");
  if (!valgrind) throw ToolError("valgrind is not on PATH; install it");
  const int64_t limit_ns = counting_limit_ns(sampled, *inspection.breakdown);
  const Callgrind callgrind{fs::absolute(*valgrind), sampled.case_run.program(), sampled.fixture,
                            sampled.source.problem->limits};
  const auto count = [&](const std::vector<CacheLevel>& caches) {
    return place_counts(callgrind.run(caches, limit_ns), code);
  };
  log::progress("counting under valgrind");
  Counts counts = count(near_caches(inspection.cpu));
  if (!sampled.request.cache) return counts;

  const std::vector<CacheLevel>& levels = inspection.cpu.caches;
  std::vector<Counts> runs{levels.empty() ? count({}) : counts};
  for (size_t level = 2; level < levels.size(); ++level) runs.push_back(count({levels[0], levels[level]}));
  inspection.cache = cache_misses_of(levels, runs);
  return counts;
}

// No sample sees the dynamic loader. By perf, it spends this much of the start outside the kernel.
void count_loader_as_user(Breakdown& breakdown) {
  constexpr double loader_share = 0.45;
  const int64_t loader_ns = std::llround(loader_share * breakdown.time_in(Phase::start));
  breakdown.user_ns += loader_ns;
  breakdown.kernel_ns -= loader_ns;
}

void add_loop_models(const SampledSource& sampled, Inspection& inspection) {
  constexpr double least_advised_share = 0.02;
  const auto llvm_mca = find_llvm_mca();
  if (!llvm_mca) {
    inspection.skipped.emplace_back("No model of throughput: llvm-mca is not on PATH; install llvm");
    return;
  }
  for (size_t rank = 0; HotLoop & loop : inspection.loops)
    if (rank++ < sampled.modelled_loops || loop.time_ns >= least_advised_share * sampled.measured.time_ns)
      add_model(loop, *llvm_mca, inspection.cpu.model);
}

}  // namespace

void explain(const SampledSource& sampled, Inspection& inspection) {
  constexpr int64_t few_samples = 100;
  const Measurements& measured = sampled.measured;
  inspection.samples = std::ssize(measured.samples);
  for (const Sample& sample : measured.samples)
    if (!sample.library.empty() && sample.seen.place == protocol::Sample::Place::user)
      ++inspection.in_libraries[sample.library];
  if (inspection.samples < few_samples)
    inspection.skipped.emplace_back("The run is too short to sample well; choose a larger case with --case");
  if (!find_program("objdump") || !find_program("addr2line")) {
    inspection.skipped.emplace_back(
        "No breakdown or hot loops: objdump or addr2line is not on PATH; install binutils");
    return;
  }

  log::progress("reading the machine code");
  const CodeMap code(sampled.case_run.program(), sampled.source,
                     user_files_of(sampled.workspace, sampled.source));
  const MachineCosts& costs = machine_costs();
  const std::vector<Charge> charges = charge_time(measured, code, costs);
  Breakdown& breakdown = inspection.breakdown.emplace(breakdown_of(measured, charges));
  if (!sampled.case_run.program().library_folders.empty()) count_loader_as_user(breakdown);
  breakdown.test = inspection.run->name;
  if (sampled.floor) breakdown.floor_ns = sampled.floor->time_ns;
  inspection.used_perf_events = measured.user_share.has_value();
  inspection.loops = find_hot_loops(code, charges);
  inspection.sample_ns = inspection.loops.empty() ? measured.interval_ns / measured.sampled_runs
                                                  : inspection.loops[0].time_ns / inspection.loops[0].samples;
  add_loop_models(sampled, inspection);

  std::optional<Counts> counts;
  try {
    if (sampled.request.cache || sampled.request.counting != Counting::never)
      counts = count_events(sampled, code, inspection);
  } catch (const ToolError& error) {
    inspection.skipped.push_back(
        fmt::format("No counts of passes, branch misses or cache misses: {}", error.what()));
  }
  if (counts)
    for (HotLoop& loop : inspection.loops) add_counts(loop, *counts, costs.cycle_ns);
  inspection.lines = costs_by_line(charges, counts, code);
  inspection.advice = advise(
      {breakdown, charges, inspection.loops, sampled.floor, inspection.run->memory_kb.value_or(0), costs});
}

}  // namespace pond
