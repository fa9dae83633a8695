// Where a source spends its time and whether its inline assembly is sound; of two, where they differ and why.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "inspect/asm_lint.hpp"
#include "inspect/cache_misses.hpp"
#include "inspect/loop_pairs.hpp"
#include "model/ratio.hpp"
#include "workspace/conditions.hpp"

namespace pond {

struct InspectRequest {
  std::array<std::string, 2> specs;  // the second is for inspect_pair
  SourceOptions source{};
  Conditions conditions{};
  bool lint_only = false;
  bool cache = false;
  std::optional<int64_t> loops{};      // how many to report
  std::optional<int64_t> budget_ns{};  // for timing and sampling
};

struct Inspection {
  std::string label;
  std::string compiler;
  Cpu cpu;
  AsmLint lint{};

  std::optional<CaseResult> run{};  // unset if only the lint ran
  int64_t samples = 0;
  std::vector<HotLoop> loops{};
  std::map<std::string, int64_t> in_libraries{};  // samples, by shared library
  std::map<std::string, double> counters{};       // of one run, if the machine has any
  std::optional<CacheMisses> cache{};

  std::vector<std::string> skipped{};  // what was left out, and why

  bool run_failed() const { return run && run->verdict != Verdict::accepted; }
  bool found_fault() const;
};

Inspection inspect_source(const Workspace& workspace, const InspectRequest& request);

// A part of both runs: a pair of loops, a shared library, or what is left.
struct TimePart {
  std::string name;            // empty for loops
  std::optional<size_t> pair;  // an index into PairInspection::pairs
  std::array<double, 2> ns{};
  bool differs = false;  // by more than the noise of sampling and timing

  double difference_ns() const { return ns[1] - ns[0]; }
};

struct PairInspection {
  std::array<Inspection, 2> sides;  // their loops are in `pairs`
  std::optional<Ratio> ratio{};     // unset unless both ran and passed; then so is the rest
  std::vector<LoopPair> pairs{};
  std::vector<TimePart> parts{};  // they add up to each side's time; the largest difference is first
};

PairInspection inspect_pair(const Workspace& workspace, const InspectRequest& request);

// What a side's samples stand for.
struct SampledTime {
  double whole_ns = 0;
  double sample_ns = 0;
};

// Cuts the pairs down to the `most` that take or differ the most, and sets the parts. It needs the ratio.
void account_for_difference(PairInspection& inspected, const std::array<SampledTime, 2>& times, size_t most);

}  // namespace pond
