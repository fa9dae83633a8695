#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pond {

// The members of a JSON object that are texts, or nothing if it is not JSON. A Json keeps its members in
// their order, and so takes a time that grows with the square of their number; this does not.
std::optional<std::map<std::string, std::string>> parse_json_texts(std::string_view text);

}  // namespace pond
