// Functions' names, for people.
#pragma once

#include <string>
#include <string_view>

namespace pond {

// Without template arguments, parameters and return type, which can fill several lines.
std::string short_function(std::string_view function);

// As a program calls it: "scanf" for "__isoc99_scanf@plt", "memset" for "__memset_avx2_unaligned".
std::string library_function(std::string_view symbol);

}  // namespace pond
