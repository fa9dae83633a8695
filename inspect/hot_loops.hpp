// Where a run spends its time in its own code, by loop. A sample belongs to the smallest loop around it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/charges.hpp"
#include "inspect/counts.hpp"
#include "inspect/throughput.hpp"

namespace pond {

struct SampledInstruction {
  Instruction instruction;
  int64_t samples = 0;
  std::optional<SourceLine> line{};        // where it is written, in any bundled file
  std::string source{};                    // the text of that line
  std::optional<SourceLine> users_line{};  // as in CodePlace
  Events events{};
};

struct LoopCounts {
  double passes = 0;
  Events events{};
  double measured_cycles = 0;  // for each pass
};

struct HotLoop {
  enum class Kind {
    innermost,
    outer,     // its inner loops are not in its body or its samples
    straight,  // no loop: all of a function that lies outside its loops
  };

  Kind kind = Kind::innermost;
  std::vector<SampledInstruction> body{};
  int64_t samples = 0;
  double time_ns = 0;  // its share of one run

  // Accesses to fixed places on the stack. Nearly all are spills and reloads, but a small local array looks
  // the same.
  int64_t spills = 0;
  int64_t reloads = 0;
  int vector_bytes = 0;  // of its widest work on packed elements; 0 for scalar code

  std::optional<SourceLine> called_at{};  // for code that has no line of the user's
  std::optional<LoopCounts> counts{};
  std::optional<Throughput> model{};
  std::string why_no_model{};

  const std::string& function() const { return body.front().instruction.function; }
  // Of its closing jump, which is usually the `for`: the user's line, and the one where it is written.
  std::optional<SourceLine> line() const;
  std::optional<SourceLine> written_at() const;
};

// The hottest first, without counts or models.
std::vector<HotLoop> find_hot_loops(const CodeMap& code, const std::vector<Charge>& charges);

// Sets nothing for a loop that did not run under valgrind.
void add_counts(HotLoop& loop, const Counts& counts, double cycle_ns);

// Sets the model, or why there is none. Straight code gets neither.
void add_model(HotLoop& loop, const fs::path& llvm_mca, const std::string& cpu);

// What the measured cycles of all a loop's passes went to, as far as its counts can explain them.
struct CycleSplit {
  double work = 0;  // by the model
  double branch_misses = 0;
  double cache_misses = 0;
};

CycleSplit split_cycles(const HotLoop& loop);  // which has counts

}  // namespace pond
