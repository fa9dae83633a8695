#pragma once

#include <string_view>

#include "judge_sim/check/fixture.hpp"

namespace pond {

// As the checker of testlib's that the case's token rule names would decide. An answer that it could not read
// is a ToolError.
Check check_by_stock(const Case& test, std::string_view output, std::string_view answer);

}  // namespace pond
