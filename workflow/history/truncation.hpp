#pragma once

#include <string>
#include <string_view>

namespace pond {

// Why the source cannot be a whole program ("a comment that opens on line 7 never ends"), or "". When macros
// leave it in doubt, the source is taken to be whole.
std::string sign_of_truncation(std::string_view source);

}  // namespace pond
