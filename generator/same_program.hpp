#pragma once

#include <string_view>

namespace pond::generator {

// Whether the two surely compile to the same program, as far as that can be told without a compiler: they
// have the same tokens, with white space between the same ones, and none that asks for its place in the file.
bool is_same_program(std::string_view one, std::string_view other);

}  // namespace pond::generator
