// llvm-mca's model of a loop on a named CPU. It assumes that every load hits the first cache, that every
// instruction runs on every pass, and that no branch is mispredicted.
#pragma once

#include <string>
#include <vector>

#include "judge_sim/build/binutils.hpp"

namespace pond {

struct PortLoad {
  std::string port;
  double cycles = 0;  // in each pass
};

struct Throughput {
  double cycles = 0;  // for each pass, in the steady state
  double micro_ops = 0;
  double least_cycles = 0;           // that its ports would allow, if no instruction waited for another
  std::vector<PortLoad> ports{};     // those in use, in the model's order
  std::vector<std::string> chain{};  // if a chain from pass to pass is what holds it back: its mnemonics
};

// A loop that cannot be modelled is a ToolError that says why.
Throughput model_throughput(const fs::path& llvm_mca, const std::string& cpu,
                            const std::vector<Instruction>& body);

}  // namespace pond
