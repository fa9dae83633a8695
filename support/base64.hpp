#pragma once

#include <string>
#include <string_view>

namespace pond {

// "" unless the text is base64.
std::string from_base64(std::string_view text);

}  // namespace pond
