#pragma once

#include "model/problem.hpp"

namespace pond {

// The program itself if it has no constants. Otherwise a copy in the cache, in whose files they are filled
// in.
JuryProgram with_constants(JuryProgram program);

}  // namespace pond
