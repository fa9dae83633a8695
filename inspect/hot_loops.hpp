// Where a run spends its time, by loop. A sample belongs to the smallest loop around it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/throughput.hpp"
#include "judge_sim/build/build.hpp"

namespace pond {

struct SampledInstruction {
  Instruction instruction;
  int64_t samples = 0;
  std::optional<SourceLine> line{};  // in the user's files
  std::string source{};              // the text of that line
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

  std::optional<Throughput> model{};
  std::string why_no_model{};

  const std::string& function() const { return body.front().instruction.function; }
  std::optional<SourceLine> line() const;  // that of its closing jump, which is usually the `for`
};

// The hottest first, without lines or models. `code` is in the order of the file.
std::vector<HotLoop> find_hot_loops(const std::vector<Instruction>& code,
                                    const std::vector<uint64_t>& sampled_file_offsets);

void add_source_lines(std::vector<HotLoop>& loops, const Program& program, const Code& code);

// Sets the model, or why there is none. Straight code gets neither.
void add_model(HotLoop& loop, const fs::path& llvm_mca, const std::string& cpu);

// Without template arguments, parameters and return type, which can fill several lines.
std::string short_function(std::string_view function);

}  // namespace pond
