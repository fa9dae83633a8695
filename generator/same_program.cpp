#include "generator/same_program.hpp"

#include <algorithm>

#include "support/scanner.hpp"

namespace pond::generator {
namespace {

bool asks_for_its_place(const Token& token) {
  constexpr std::string_view names[] = {"__LINE__", "__builtin_LINE", "__builtin_COLUMN", "source_location"};
  return std::ranges::any_of(names, [&](std::string_view name) { return token.is(name); });
}

// The # of a macro keeps the white space of its argument.
bool reads_alike(const Token& one, const Token& other) {
  const auto is_apart = [](const Token& token) { return token.spaced || token.starts_line; };
  return one.spelling() == other.spelling() && is_apart(one) == is_apart(other) &&
         one.in_directive == other.in_directive && one.starts_directive() == other.starts_directive();
}

}  // namespace

bool is_same_program(std::string_view one, std::string_view other) {
  if (one == other) return true;
  const auto tokens = scan_code(one);
  return std::ranges::none_of(tokens, asks_for_its_place) &&
         std::ranges::equal(tokens, scan_code(other), reads_alike);
}

}  // namespace pond::generator
