#include "generator/boost/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/base64.hpp"
#include "support/text.hpp"

namespace pond::generator {
namespace {

std::string as_byte_directive(std::string_view quoted_base64) {
  std::string line = ".byte";
  for (char separator = ' ';
       const char byte : from_base64(quoted_base64.substr(1, quoted_base64.size() - 2))) {
    line += fmt::format("{}{}", separator, static_cast<unsigned char>(byte));
    separator = ',';
  }
  return line;
}

// A line with a quote is left alone, since a blank or a '#' may be part of a string or a character.
std::string compact_assembly_line(std::string_view line) {
  if (line.find_first_of("\"'") != std::string_view::npos) return std::string(line);
  std::string compact;
  for (const auto word : words_of(line.substr(0, line.find('#')))) {
    if (!compact.empty() && compact.back() != ',') compact += ' ';
    compact += word;
  }
  return compact;
}

// Neither a quote nor a trigraph may show in a string literal.
std::string in_string_literal(std::string_view line) {
  std::string text;
  for (const char byte : line) {
    if (byte == '"' || byte == '\\' || byte == '?') text += '\\';
    text += byte;
  }
  return text;
}

}  // namespace

std::string assembly_statement(std::string_view assembly) {
  constexpr std::array<std::string_view, 3> left_out{".file", ".ident", ".addrsig"};
  constexpr size_t longest_literal = 200;
  std::string statement = "__asm__(\".pushsection .text\\n\"\n";
  std::string literal;
  for (const auto raw_line : lines_of(assembly)) {
    const auto words = words_of(raw_line);
    if (words.empty() || words[0].starts_with('#') || std::ranges::count(left_out, words[0]) > 0) continue;
    const bool is_base64 = words[0] == ".base64" && words.size() == 2;
    literal +=
        in_string_literal(is_base64 ? as_byte_directive(words[1]) : compact_assembly_line(trim(raw_line)));
    literal += "\\n";
    if (literal.size() < longest_literal) continue;
    statement += fmt::format("\"{}\"\n", literal);
    literal.clear();
  }
  return fmt::format("{}\"{}.popsection\");\n", statement, literal);
}

}  // namespace pond::generator
