// What an inspection is asked, and what it finds in one source.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/inspections.hpp"
#include "inspect/asm_lint.hpp"
#include "inspect/cache_misses.hpp"
#include "inspect/hot_loops.hpp"
#include "inspect/line_costs.hpp"
#include "workspace/conditions.hpp"
#include "workspace/source_options.hpp"

namespace pond {

// When a run under valgrind is worth its time.
enum class Counting { never, if_quick, always };

struct InspectRequest {
  std::array<std::string, 2> specs;  // the second is for inspect_pair
  SourceOptions source{};
  Conditions conditions{};
  bool lint_only = false;
  bool cache = false;  // it counts always, and in every level
  Counting counting = Counting::if_quick;
  std::optional<int64_t> loops{};      // how many to report
  std::optional<int64_t> budget_ns{};  // for timing and sampling
};

struct Inspection {
  std::string label;
  std::string compiler;
  Cpu cpu;
  AsmLint lint{};

  std::optional<CaseResult> run{};       // unset if only the lint ran
  std::optional<Breakdown> breakdown{};  // unset too if no run reached its end; then so is the rest
  bool used_perf_events = false;         // for the split between the user's time and the kernel's
  std::vector<Advice> advice{};
  std::vector<LineCost> lines{};
  int64_t samples = 0;
  double sample_ns = 0;  // the time that one stands for
  std::vector<HotLoop> loops{};
  std::map<std::string, int64_t> in_libraries{};  // samples, by shared library
  std::map<std::string, double> counters{};       // of one run, if the machine has any
  std::optional<CacheMisses> cache{};
  std::optional<lineage::NodeId> node{};  // under which it is stored

  std::vector<std::string> skipped{};  // what was left out, and why

  bool run_failed() const { return run && run->verdict != Verdict::accepted; }
  bool found_fault() const {
    return run_failed() || std::ranges::any_of(lint.findings, &AsmFinding::is_fault);
  }
};

}  // namespace pond
