#include "support/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace pond {
namespace {

constexpr ptrdiff_t most_whole_lines = 200;
constexpr size_t most_whole_bytes = 20 << 10;
constexpr int lines_at_an_end = 40;
constexpr size_t bytes_at_an_end = 4 << 10;

bool is_within_character(char byte) { return (byte & 0xC0) == 0x80; }

size_t end_of_start(std::string_view text) {
  size_t end = 0;
  for (int lines = 0; end < bytes_at_an_end && lines < lines_at_an_end; ++end) lines += text[end] == '\n';
  while (end > 0 && is_within_character(text[end])) --end;
  return end;
}

size_t start_of_end(std::string_view text) {
  size_t start = text.size() - 1;
  for (int lines = 0; text.size() - start < bytes_at_an_end; --start)
    if (text[start - 1] == '\n' && ++lines == lines_at_an_end) break;
  while (start < text.size() && is_within_character(text[start])) ++start;
  return start;
}

}  // namespace

std::string start_and_end(std::string_view text) {
  if (text.size() <= most_whole_bytes && std::ranges::count(text, '\n') <= most_whole_lines)
    return std::string(text);
  const std::string_view start = text.substr(0, end_of_start(text));
  const std::string_view end = text.substr(start_of_end(text));
  const std::string_view middle = text.substr(start.size(), text.size() - start.size() - end.size());
  return fmt::format("{}{}... {} in {} left out; send the output to a file or a pipe for all of it ...\n{}",
                     start, start.ends_with('\n') ? "" : "\n", counted(middle.size(), "byte"),
                     counted(std::ranges::count(middle, '\n') + !middle.ends_with('\n'), "line"), end);
}

}  // namespace pond
