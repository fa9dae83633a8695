#pragma once

#include <string>
#include <string_view>

namespace pond {

// For a terminal: a text of more than 200 lines or 20 KB is cut to its start and its end, with a line between
// them that says how much is left out.
std::string start_and_end(std::string_view text);

}  // namespace pond
