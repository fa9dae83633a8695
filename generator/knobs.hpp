// A source's knobs: the constants in `namespace knob`, and the defaults written as `#ifndef NAME`,
// `#define NAME value`, `#endif`. Setting one edits its value in place, as its author would.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/knobs.hpp"

namespace pond::generator {

struct Knob {
  std::string name;
  std::string value;
  std::string comment;  // beside it, or else on the line above
  bool is_macro = false;
  bool overridden = false;  // a plain #define comes first, so that the default is not used
  size_t begin = 0;         // where the value is
  size_t end = 0;
};

// In the order of the text. A name may come more than once, in the branches of a conditional.
std::vector<Knob> find_knobs(std::string_view text);

// Every line keeps its number. An unknown name, or a value that is more than a value, is an InputError.
std::string set_knobs(std::string_view text, const Knobs& values);

}  // namespace pond::generator
