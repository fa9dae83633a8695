// Holds what each asm statement reads and writes against what it declares. The compiler believes the
// declaration, so a wrong one gives wrong answers without a warning, and often only after some unrelated
// edit.
#pragma once

#include <string>
#include <vector>

#include "inspect/asm_finding.hpp"
#include "judge_sim/build/build.hpp"

namespace pond {

struct AsmLint {
  std::vector<AsmFinding> findings;
  int64_t statements = 0;  // those that the compiler emitted in a function
};

// The source should compile. Whatever stops the lint becomes an `unchecked` finding. Results are cached, and
// a source without asm starts no process.
AsmLint lint_asm(const Builder& builder, const Code& code);

}  // namespace pond
