#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pond {

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string lower(std::string_view text);  // ASCII letters only

// Every field, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
// Lines without their LF or CRLF. A final line break starts no new line.
std::vector<std::string_view> lines_of(std::string_view text);
// Runs of anything but white space.
std::vector<std::string_view> words_of(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string with_replaced(std::string text, std::string_view old, std::string_view by);  // everywhere

size_t characters_in(std::string_view utf8);
// With LF for every line end: LF, CRLF or a lone CR.
std::string with_line_feeds(std::string_view text);

// "1 run", "2 runs".
std::string counted(size_t count, std::string_view noun);

// Safe for a terminal or a page: control characters other than tab and line feed become '?', and so does each
// byte that is not UTF-8.
std::string printable(std::string_view text);
// At most `limit` bytes, cut between UTF-8 characters, with "..." if anything was cut.
std::string shortened(std::string_view text, size_t limit);

// The number that the whole of `text` spells. `base` is for integers.
template <class Number, class... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number value{};
  const char* const begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), value, base...);
  if (error != std::errc() || end != begin + text.size()) return std::nullopt;
  return value;
}

}  // namespace pond
