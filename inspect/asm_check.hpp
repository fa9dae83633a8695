// The rules of the lint: what a statement must declare, given what its instructions do.
#pragma once

#include <vector>

#include "inspect/asm_blocks.hpp"
#include "inspect/asm_finding.hpp"

namespace pond {

// A fault that several copies of the statement share is reported once.
std::vector<AsmFinding> check_statement(const AsmStatement& statement, const std::vector<AsmBlock>& copies);

}  // namespace pond
