// C and C++ leave open the order in which arguments and operands are evaluated, and gcc and clang choose
// differently: `add_edge(read(), read())` is another program under each.
#pragma once

#include <optional>

#include "support/scanner.hpp"

namespace pond::generator {

// The first line on which that order may matter. It has two calls that touch shared state, of which one may
// write, and nothing that orders them. Or it names a variable twice among arguments and steps it with ++ or
// --. A call is taken to write if effects.hpp says so, or if it is of no member, has no arguments and is no
// getter.
std::optional<int> line_with_open_order(Tokens code);

}  // namespace pond::generator
