#include "model/knobs.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

std::string to_string(const Knobs& knobs) {
  std::string text;
  for (const auto& [name, value] : knobs)
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
  return text;
}

std::pair<std::string, std::string> parse_assignment(std::string_view text) {
  const size_t equals = text.find('=');
  const auto name = trim(text.substr(0, equals));
  const auto value = equals == std::string_view::npos ? "1" : trim(text.substr(equals + 1));
  if (name.empty() || value.empty()) throw InputError("'{}' does not set a knob; write NAME=VALUE", text);
  return {std::string(name), std::string(value)};
}

}  // namespace pond
