// What the functions of a source do to the state that they share, as far as its tokens show.
#pragma once

#include <set>
#include <string_view>

#include "support/scanner.hpp"

namespace pond::generator {

using Names = std::set<std::string_view>;

// A name may be in neither set.
struct Effects {
  Names writers;  // may lead to input, output or a random number, or step a variable that outlives the call
  Names getters;  // plainly only read
};

Effects effects_in(Tokens code);

}  // namespace pond::generator
