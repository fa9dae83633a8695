#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pond {

// All of stdin. `what` names it in messages: "the source". More than `limit` bytes are an InputError. So are
// more than 256 MB from a pipe or a device, whose length shows only as it is read.
std::string read_standard_input(std::string_view what, size_t limit);

}  // namespace pond
