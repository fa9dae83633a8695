// C and C++ leave open the order in which arguments and operands are evaluated, and gcc and clang choose
// differently: `add_edge(read(), read())` is another program under each.
#pragma once

#include <optional>

#include "support/scanner.hpp"

namespace pond::generator {

// The first line on which that order may matter. It has two calls with effects and nothing that orders them,
// or it names a variable twice among arguments and steps it with ++ or --. A call is taken to have an effect
// if it is of no member and has no arguments, or if it may lead to input, output or rand(). Two calls of
// functions that plainly only read do not count.
std::optional<int> line_with_open_order(Tokens code);

}  // namespace pond::generator
